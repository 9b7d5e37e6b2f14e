Each stated size works at its limit, and just past it gets a refusal that names it.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../door.sh"
  $ server=$(pid_of server); cap_memory $server 768
  $ [ "$(ulimit -Hs)" = unlimited ] || exit 80

A script of 16 MiB runs to its last line.

  $ sub H -h ok.sh
  $ { yes '# filler' | head -c $((16 * 1048576 - 8)); printf '\nexit 7\n'; } > large.sh
  $ job A large.sh; attr $A exit_status; echo >> large.sh; run timeout 60 qsub large.sh
  exit_status = 7
  2> qsub: script file 'large.sh' cannot be loaded - File too large
  2> hint: A script may have up to 16 MiB. Put its data in a file of its own
  [1]

So does an array of a million tasks.

  $ sub B -h -t 1-1000000 ok.sh; qrls $(elem $B 1000000); wait_done $(elem $B 1000000); attr $(elem $B 1000000) exit_status
  exit_status = 0
  $ run timeout 60 qsub -t 0-1000000 ok.sh
  2> qsub: submit error (Bad Job Array Request MSG=array of 1000001 tasks is too large)
  2> hint: The server's max_job_array_size or max_array_size is 1000000
  [*] (glob)

The server does not rely on qsub for any of that. Here it gets the requests as bytes.

  $ crowd sizes
  script: done
      The submit request is malformed, or past a limit. A name may have 1024 bytes, a script 16 MiB, the environment 4 MiB, and a list 131072 items in 8 MiB
  environment: done
      The environment has 64 variables in 4194305 bytes. The limits are 65536 variables and 4 MiB
  variable: done
      A variable may have 128 KiB with its name, and V00000 has more
  variables: done
      The environment has 65537 variables in 524296 bytes. The limits are 65536 variables and 4 MiB
  attribute: done
      ': it is longer than 65536 bytes
  wanted: done
      The status request is malformed, or past a limit. A name may have 1024 bytes, a value 256 KiB, a listing 256 attributes, and a list 131072 items in 8 MiB
  conditions: done
      A listing may have 64 conditions, and compare with values of 4096 bytes
  compared: done
      A listing may have 64 conditions, and compare with values of 4096 bytes
  forecast: done
      The forecast request is malformed, or past a limit. A name may have 1024 bytes, and a forecast may be for 4096 jobs
  changes: done
      The manage request is malformed, or past a limit. A name may have 1024 bytes, a value 256 KiB, and a request may make 1024 changes
  list: This server knows no option '0' of a listing
      The status request is malformed, or past a limit. A name may have 1024 bytes, a value 256 KiB, a listing 256 attributes, and a list 131072 items in 8 MiB

The job with the whole 4 MiB of environment gets all of it, although that is more than a program may
have under the usual limit on its stack.

  $ qrls 4; wait_done 4; attr 4 exit_status
  exit_status = 63

What is within the protocol's bounds, but not the store's, is refused too.

  $ crowd oversights
  ' cannot be the name of a variable, or too much has been changed
  That is not a cursor that this server has given
  That is not a cursor that this server has given

A frame has a limit, which is small until the caller has proved who it is.

  $ crowd frames
  A connection must begin with a hello and a proof
  A frame may have 4096 bytes before authentication, and this one claims 4097
  This server, of version *, knows no request of type 99 (glob)
  A frame may have 33554432 bytes, and this one claims 33554433

  $ test $(pid_of server) = $server; grep restarting $PBS_HOME/server_logs/*
  [1]
