What pbs_web refuses, and what it keeps to itself.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../web.sh"
  $ serve pbs_web --host Portal.example; port=${URL##*:}; port=${port%/}

It answers to addresses, to localhost and to the names that it was given.

  $ for host in localhost localhost:8000 127.0.0.1 '[::1]:80' portal.example:443 localhost.example 127.0.0.1.example; do
  >   fetch '' -H "Host: $host" -o /dev/null -w "%{http_code} $host\n"
  > done
  200 localhost
  200 localhost:8000
  200 127.0.0.1
  200 [::1]:80
  200 portal.example:443
  403 localhost.example
  403 127.0.0.1.example
  $ for path in api/v1/jobs api/v1/events metrics; do answer $path -H 'Host: other.example'; done | uniq
  403 {"error":"pbs_web does not answer to the name 'other.example'","hint":"If that is its name, start it with --host and that name"}
  $ answer '' -H Host:
  400 {"error":"The request needs a Host header, as HOST or HOST:PORT","hint":null}

It is read-only, and tells browsers to run nothing but its own files.

  $ for method in POST PUT DELETE OPTIONS; do answer api/v1/jobs/1 -X $method; done | uniq
  405 {"error":"pbs_web changes nothing, and takes only GET and HEAD","hint":null}
  $ fetch '' --head | tr -d '\r' | grep -v -e ^Date -e '^$'
  HTTP/1.1 200 OK
  Content-Type: text/html; charset=utf-8
  Cache-Control: no-store
  Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'
  Cross-Origin-Resource-Policy: same-origin
  Referrer-Policy: no-referrer
  X-Content-Type-Options: nosniff

Mistakes are named.

  $ for path in nothing ../web.url api/v1/jobs/999 api/v1/jobs/ api/v1/jobs/batch api/v1/jobs/1@elsewhere api/v1/nodes/n9 \
  >   api/v1/nodes/:big 'api/v1/jobs?limit=501' 'api/v1/jobs?offset=-1' 'api/v1/jobs?phase=R' 'api/v1/jobs?usr=x' \
  >   'api/v1/jobs?user=a&user=b' 'api/v1/jobs?user' 'api/v1/jobs?user=a%00' 'api/v1/jobs/%zz' 'api/v1/jobs/%ff%0a' \
  >   'metrics?x=1' 'api/v1/map?cells=0' 'api/v1/shares?kind=node'; do answer "$path" --path-as-is; done
  404 {"error":"There is nothing at /nothing","hint":"man pbs_web lists the paths"}
  404 {"error":"There is nothing at /../web.url","hint":"man pbs_web lists the paths"}
  404 {"error":"Unknown Job Id Error 999","hint":"The history has no job 999"}
  400 {"error":"'' is not the id of a job of this server","hint":null}
  400 {"error":"'batch' is not the id of a job of this server","hint":null}
  400 {"error":"'1@elsewhere' is not the id of a job of this server","hint":null}
  404 {"error":"Unknown node ","hint":"There is no node 'n9'. For a list, run: pbsnodes -l all"}
  400 {"error":"':big' is not a node's name","hint":null}
  400 {"error":"limit takes a whole number from 0 to 500, not '501'","hint":null}
  400 {"error":"offset takes a whole number from 0 to 2147483647, not '-1'","hint":null}
  400 {"error":"phase takes one of active, waiting, ended; not 'R'","hint":null}
  400 {"error":"There is no parameter 'usr' here","hint":"This path takes offset,limit,phase,user,queue,name"}
  400 {"error":"user is given twice","hint":null}
  400 {"error":"Parameters are written NAME=VALUE&NAME=VALUE","hint":null}
  400 {"error":"The URL has a % that stands for no character","hint":null}
  400 {"error":"The URL has a % that stands for no character","hint":null}
  400 {"error":"'\\xff\\n' is not the id of a job of this server","hint":null}
  400 {"error":"There is no parameter 'x' here","hint":"This path takes none"}
  400 {"error":"cells takes a whole number from 1 to 4096, not '0'","hint":null}
  400 {"error":"kind takes one of user, group, account, queue, qos; not 'node'","hint":null}
  $ fetch '' -H "Padding: $(printf %020000d 0)" -o /dev/null -w '%{http_code}\n'
  400

No document has a job's script, variables, arguments or token, though its user may see them.

  $ printf '#!/bin/sh\n# hush\n. ./block.sh\n' > secret.sh
  $ submit() { name=$1; shift; WORD=hush sub $name -N plain -d . -V -v KEY=hush -F hush --token hush$name "$@" secret.sh; }
  $ submit A -l nodes=n1; submit B -h; submit C; wait_started $A; finish $C; qalter -v MORE=hush $B
  $ qstat -f -1 $B | grep hush | awk '{ print $1 }' | xargs
  Variable_List submit_args submit_token job_arguments
  $ becomes 'jobs?phase=ended' .total 1
  $ for path in summary jobs 'jobs?phase=active' 'jobs?phase=ended' jobs/$A jobs/$B jobs/$C nodes/n1 reservations; do
  >   fetch api/v1/$path --fail
  > done > all; fetch metrics >> all; grep -c '"plain"' all; grep -c hush all
  7
  0
  [1]

Whatever a job is called, the document is valid, and has no control character.

  $ sub D -h -N "$(printf '</script>"\\\303\251\377')" ok.sh; becomes jobs .total 2; api jobs '.jobs[1].name'
  </script>"\\\xc3\xa9\\xff (esc)

Readers that go away leave nothing behind, and there is a limit on those that stay.

  $ descriptors() { ls /proc/$WEB/fd | wc -l; }; before=$(descriptors)
  $ python3 - $port <<'END'
  > import collections, socket, sys
  > def ask(path):
  >     reader = socket.create_connection(("127.0.0.1", int(sys.argv[1])), 60)
  >     reader.sendall(f"GET /api/v1/{path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
  >     return reader
  > for offset in range(50):
  >     ask(f"jobs?offset={offset % 2}").close()
  > readers = [ask("events") for _ in range(260)]
  > print(sorted(collections.Counter(reader.recv(12).decode() for reader in readers).items()))
  > END
  [('HTTP/1.1 200', 256), ('HTTP/1.1 503', 4)]
  $ wait_for eval '[ $(descriptors) -le $((before + 5)) ]'; api jobs .total
  2

Its command line.

  $ run pbs_web --listen 127.0.0.1:$port
  2> pbs_web: cannot listen on 127.0.0.1:*: Address already in use (glob)
  2> hint: Choose another address or port with --listen
  [1]
  $ for place in 15080 :15080 ::1:15080 127.0.0.1:65536; do run pbs_web --listen $place; done
  2> pbs_web: --listen takes ADDRESS:PORT, such as 127.0.0.1:15080 or [::1]:15080, not '15080'
  2> pbs_web: --listen takes ADDRESS:PORT, such as 127.0.0.1:15080 or [::1]:15080, not ':15080'
  2> pbs_web: --listen takes ADDRESS:PORT, such as 127.0.0.1:15080 or [::1]:15080, not '::1:15080'
  2> pbs_web: --listen takes ADDRESS:PORT, such as 127.0.0.1:15080 or [::1]:15080, not '127.0.0.1:65536'
  [1]
  $ brief pbs_web --host portal.example:80
  2> pbs_web: --host takes a host's name, without a port, not 'portal.example:80'
  [2]
  $ finish $A; stop_serving
