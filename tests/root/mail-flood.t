One user's mail neither holds up another's nor takes its room.

  $ . "$TESTDIR/../helpers.sh"; shared_folder
  $ printf '#!/bin/sh\ncd %s; echo ${3%%@*} >> sent; until [ -e go ]; do sleep 0.1; done\n' "$PWD" > sendmail; chmod +x sendmail
  $ qmgr -c "set server sendmail_path = $PWD/sendmail, mail_domain = example.org, mail_body_fmt = $(printf '%%j%.0s' $(seq 100))"
  $ mail_as() { as $1 qsub -h -N $2 -m e ok.sh | xargs qdel; }
  $ for i in $(seq 8); do mail_as alice $(printf '%050000d' 0); done; mail_as bob small
  $ grep -o -m 1 'mail is not sent.*' $PBS_HOME/server_logs/pbs_server.log
  mail is not sent: a user may have 16 MiB waiting for sendmail, and alice has
  $ touch go; wait_for grep -q bob sent; head -n 3 sent | grep -c bob
  1
