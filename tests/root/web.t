pbs_web shows only the jobs that its user may see.

  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../web.sh"; shared_folder
  $ serve setpriv --reuid bob --regid bob --init-groups pbs_web
  $ label A $(as alice qsub -N private -l nodes=n1 block.sh); label B $(as alice qsub -N private -h ok.sh)
  $ label C $(as bob qsub -N own -h ok.sh); wait_started $A
  $ becomes jobs '[.jobs[].name]' '["own"]'; api 'jobs?phase=active' .total; api 'jobs?user=alice' .total
  0
  0
  $ answer api/v1/jobs/$B; api nodes/n1 '[.job_count, .jobs]'
  403 {"error":"Unauthorized Request*","hint":"That is another user's job, and the server's query_other_jobs is off"} (glob)
  [1,[]]
  $ for path in summary jobs nodes/n1 shares reservations gang; do fetch api/v1/$path --fail; done | grep -e alice -e private
  [1]

The counts are those that qstat -Q shows to all.

  $ api summary '[.user, .jobs.running, .jobs.held]'
  ["bob",1,2]

It follows a change of rights, both ways.

  $ qmgr -c 'set server query_other_jobs = true'; becomes jobs '[.jobs[]?.name]' '["private","own"]'; api nodes/n1 '.jobs[].user'
  alice
  $ qmgr -c 'set server query_other_jobs = false'; becomes jobs '[.total, .jobs[]?.name]' '[1,"own"]'
  $ qmgr -c 'set server acl_users = alice, acl_user_enable = true'; becomes jobs '.error[:12]' Unauthorized
  $ qmgr -c 'set server acl_users += bob'; becomes jobs .total 1
  $ finish $A; stop_serving

It listens on loopback unless it is told otherwise, and warns if it is. Here it has a network of its own.

  $ alone() {
  >   unshare --net sh -c 'ip link set lo up && exec "$@"' sh pbs_web "$@" > url 2> log &
  >   wait_for test -s url; kill $!; wait $!; grep ^warning log | cat url -; rm url
  > }
  $ alone
  http://127.0.0.1:15080/
  $ alone --listen 0.0.0.0:8000
  http://0.0.0.0:8000/
  warning: there is no login: all who can reach http://0.0.0.0:8000/ see what root may see
