Over TCP, with a real munged: nothing that is changed, replayed or reflected is taken.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../door.sh"
  $ eval "$(pbs_local start "$(mktemp -d -p "$PBS_HOME" XXX)" --nodes 1 --ppn 1 --tcp)"
  $ meddle() { python3 "$TESTDIR/../tools/meddler.py" "$@" qsub -h ok.sh | paste -s -d ';' | sed 's/;/; /g'; }

Before the handshake is over, no other message is taken.

  $ crowd unproven
  127 A connection must begin with a hello and a proof
  127 A connection must begin with a hello and a proof

Credentials.

  $ credential-probe
  true: let in
  replayed: 15021 A credential is good for one connection
  stolen before use: 15021 The credential was made for another connection
  empty: 15021 Both hosts need the same /etc/munge/munge.key, and munged must be restarted when that has changed
  reflected: 15021 The credential was made for another connection
  for another role: 15021 The credential was made for another connection
  changed: 15021 Both hosts need the same /etc/munge/munge.key, and munged must be restarted when that has changed

The caller finds out if anything in the handshake has been changed, and gives no credential.

  $ for deed in changed-key changed-server-key changed-version changed-kind; do meddle $deed; done
  the caller hung up; hint: The credential was made for another connection
  the caller hung up; hint: The credential was made for another connection
  the caller hung up; hint: The credential was made for another connection
  the caller hung up; hint: The credential was made for another connection

A request that was changed, or is sent back to its caller, does nothing.

  $ meddle changed-request; meddle reflected-request; qselect | wc -l
  the server hung up; the caller tried again
  the caller hung up; the caller tried again
  0

Each of these acts once.

  $ for deed in nothing changed-reply reflected-reply replayed-request replayed-connection; do meddle $deed; done
  answered; nobody minded
  answered; the caller hung up; the caller tried again
  answered; the server hung up; the caller tried again
  answered; the server hung up; the caller tried again
  answered; the server hung up; the caller tried again
  $ qselect | wc -l
  5

A server that is not the expected user is refused, over TCP and on its socket, by commands and by moms.

  $ other=$(($(id -u) + 1))
  $ for address in $PBS_DEFAULT $PBS_HOME; do PBS_DEFAULT=$address PBS_SERVER_USER=$other qstat 2>&1 | grep -c 'is not the one expected'; done
  1
  1
  $ PBS_SERVER_USER=$other pbs_mom -d $WORK/mom -H n2; wait_for grep -q 'is not the one expected' mom/mom_logs/pbs_mom.log
  $ pbsnodes -l all; mom=$(cat mom/mom_priv/mom.lock); kill $mom; wait_for is_dead $mom
  n1                   free

Secrets are in no log, no accounting record and no daemon's arguments, and only their owner can read
the files that have them.

  $ { echo '# hush-script'; cat block.sh; } > secret.sh; sub A -v WORD=hush-variable -F hush-argument secret.sh; wait_started $A
  $ grep -rls hush- $PBS_HOME | while read -r file; do
  >   [ -n "$(find "$file" ! -perm /077)$(find "$(dirname "$file")" -maxdepth 0 ! -perm /077)" ] && echo private || echo "$file"
  > done | uniq
  private
  $ for pid in $(pid_of server) $(pid_of n1) $(cat /proc/$(pid_of n1)/task/*/children); do tr '\0' ' ' < /proc/$pid/cmdline; done | grep -c hush-
  0
  [1]
  $ finish $A; grep -r -e hush- -e MUNGE: $PBS_HOME/server_logs $PBS_HOME/server_priv/accounting $PBS_HOME/nodes/n1/mom_logs
  [1]

A key that others can read is not used.

  $ key=$(ls $PBS_HOME/munge/*key); stat -c %a $key; pbs_local stop > /dev/null; chmod 640 $key
  600
  $ shown pbs_local start $PBS_HOME
  2> pbs_local: PBS_HOME/munge/key is open to other users
  2> hint: Whoever has it can pass for any user. Run: chmod 600 PBS_HOME/munge/key
  [1]
