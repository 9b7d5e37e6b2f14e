A user's text stays text. It has ESC, a C1 control, DEL, a newline, a return, bytes that are no UTF-8,
and markup: all of those that each attribute takes.

  $ . "$TESTDIR/../helpers.sh"
  $ word=$(printf 'Q\302\2332J\233\377<&">\\Q'); any=$(printf '%s\033[2J\177\r\nFORGED\tQ' "$word")
  $ printf '#!/bin/sh\ncat >> %s/mail\n' "$WORK" > sendmail; chmod +x sendmail
  $ qmgr -c "set server sendmail_path = $WORK/sendmail, mail_subject_fmt = '%j %m %d'"
  $ pbsnodes -o -N "$word" n4; qmgr -c "set queue batch comment = '$word'" -c "set server comment = '$word'"
  $ qmgr -c "create reservation r nodes = n3, start = 2100-01-01T00:00, acl_users = '$word'"
  $ mkdir "$any"; cp block.sh "$any"
  $ hostile() {
  >   name=$1; shift
  >   (cd "$any"; env "$any=$any" qsub -V -N "$word" -A "$word" -P "$word" -F "'$any'" -o "$PWD/o$any" -e "$PWD/gone/$any" -m abe \
  >     -W "x=$word" -l "walltime=100,other=$word" --token "$name$word" "$@" block.sh 2>> "$WORK/said") > id && label $name $(cat id)
  > }
  $ mkdir "$any/gone"; hostile R -l nodes=n1:ppn=2; hostile Q -l nodes=n1:ppn=2; hostile H -h -t 1-2; hostile C; hostile D -h
  $ wait_started $R $C; qalter -W "comment=$word" $H; qdel -m "$any" $D; rmdir "$any/gone"; finish $C; wait_for grep -q 'is kept' mail

This finds what a terminal would obey, what is no UTF-8, and a forged line.

  $ cat > harmless <<'END'
  > import re, sys
  > text = sys.stdin.buffer.read().decode(errors='surrogateescape')
  > for found in re.findall('[\0-\x08\x0b-\x1f\x7f-\x9f\udc80-\udcff]|(?m:^FORGED)', text)[:1]:
  >     print(sys.argv[1], 'has', ascii(found))
  > if '2J' not in text:
  >     print(sys.argv[1], 'shows none of it')
  > END
  $ try() { for command; do eval "$command" 2>&1 | python3 harmless "$command"; done; }
  $ try 'echo "$word"' 'echo "$any" | tail -n 1'
  echo "$word" has '\x9b'
  echo "$any" | tail -n 1 has 'FORGED'
  echo "$any" | tail -n 1 shows none of it

Commands.

  $ on_terminal() { python3 -c 'import pty, sys; pty.spawn(sys.argv[1:])' "$@" < /dev/null | sed 's/\r$//'; }
  $ try 'qstat -a' 'qstat -ns' 'qstat -w -t' 'qstat -f' 'qstat -f -1' 'qstat -x' 'qstat -f -F json' 'qstat -Qf' 'qstat -Bf' 'qstat -Qf -F json'
  $ try pbsnodes 'pbsnodes -x' 'pbsnodes -ln' 'pbsnodes -a -F json' 'pbsnodes -aS' 'pbsnodes -av'
  $ try "qmgr -c 'list server'" "on_terminal qmgr -c 'print server'" "qmgr -c 'list queue batch'" "on_terminal qmgr -c 'print node n4'" "qmgr -c 'list reservation r'"
  $ try qhist 'qhist -f' 'qhist -F json' 'tracejob $R $C $D' 'qwait $D' 'cat said' 'qsub --dry-run -N "$word" -l "other=$word" ok.sh'
  $ try 'checkjob -v $R $Q $H $C' 'checknode n4' 'diagnose -f'
  $ try qstat 'showres -n' showq 'showq -r' 'showq -i' 'showq -b' 'diagnose -p' 'showstart $Q' 'showbf -A' 'momctl -h n1 -d 3' pbs_gang qselect | grep -v 'shows none'
  [1]

XML and JSON are valid, and give the text back where they can.

  $ qstat -x | python3 -c 'import sys, xml.etree.ElementTree as x; print(ascii(x.parse(sys.stdin.buffer).find("Job/Job_Name").text))'
  'Q\\xc2\\x9b2J\\x9b\\xff<&">\\Q'
  $ qstat -f -F json $R | python3 -c 'import sys, json; print(ascii(json.load(sys.stdin.buffer)["Jobs"].popitem()[1]["job_arguments"]))'
  '\'Q\x9b2J\ufffd\ufffd<&">\\Q\x1b[2J\x7f\r\nFORGED\tQ\''
  $ qhist -F json $C | python3 -c 'import sys, json; print(ascii(json.load(sys.stdin.buffer)[0]["name"]))'
  'Q\x9b2J\ufffd\ufffd<&">\\Q'

Logs, accounting records and mail.

  $ try 'cat $PBS_HOME/server_logs/* $PBS_HOME/nodes/*/mom_logs/*' 'cat $PBS_HOME/server_priv/accounting/*' 'cat mail'
  $ grep -hv '^[0-9]\{4\}-' $PBS_HOME/server_logs/* $PBS_HOME/nodes/*/mom_logs/*; awk -F ';' 'NF != 4' $PBS_HOME/server_priv/accounting/*
  $ grep -A 1 ^Subject: mail | grep -v -e ^Subject: -e '^Precedence: bulk$' -e '^--$'
  [1]

A host for scp cannot be an option.

  $ qsub -W stageout=/a@-oProxyCommand=x:/b ok.sh 2>&1 | tail -n 1; qsub -o -oProxyCommand=x:/b ok.sh 2>&1 | tail -n 1
  hint: '/a@-oProxyCommand=x:/b' is not of the form PATH@HOST:PATH
  hint: Output_Path takes an absolute path, with or without HOST: before it, not '-oProxyCommand=x:/b'
