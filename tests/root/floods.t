One user's flood meets a limit that is named. Meanwhile another user's job runs, and the server stays
within a cap on its memory.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../door.sh"; shared_folder
  $ [ "$(ulimit -Hn)" -ge 16384 ] || exit 80
  $ crash server; holding_calls revive; server=$(pid_of server); cap_memory $server 768
  $ cat > others <<'END'
  > #!/bin/sh
  > setpriv --reuid bob --regid bob --init-groups timeout 120 sh -c 'qwait $(qsub -o /dev/null -e /dev/null ok.sh)' && echo bob is served
  > END
  $ chmod +x others

Connections.

  $ crowd --as alice connections alice -- ./others
  4096 A user may have 4096 connections at once, and alice has. End some commands that are waiting; one qwait takes many jobs
  bob is served
  $ files() { [ $(ls /proc/$server/fd | wc -l) -lt 100 ]; }; wait_for files

Requests that stop half-way. As many that go on are only made to wait.

  $ crowd --as alice partial-frames -- ./others
  120 A user may have 128 MiB of requests on their way at once, and those of alice have stalled. End the commands that are sending them
  bob is served
  $ crowd --as alice large-requests | cut -d ' ' -f 1,3
  24 server,

Replies that are not read.

  $ crowd --as alice slow-readers -- ./others; wait_for files
  A user may leave 128 MiB of replies unread, and alice has. End the commands that are not reading them
  bob is served

Requests that wait for a disk that is slow.

  $ crowd --as alice unanswered -- ./others
  1 A user may have 32768 requests unanswered at once, and alice has. Try again in a moment
  done
  bob is served

Forecasts.

  $ crowd --as alice forecasts $(as alice qsub -h ok.sh) bob
  done
  4 A user may ask for 16 forecasts at once. Try again in a moment
  17 done

The loop's time. Bob asks after all of Alice's requests have arrived.

  $ crowd --as alice submissions bob
  8000 jobs, and bob came before many

  $ test $(pid_of server) = $server
