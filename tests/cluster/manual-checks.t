The programs that check the manual notice a page that is wrong.

  $ follow() { cat > page.md; PATIENCE=${1:-60} "$TESTDIR/../manual/follow" page.md; }
  $ block() { printf '%s\n' "$1" "\`\`\`$2"; shift 2; printf '%s\n' "$@" '```'; }

A page that is right. Its blocks share a shell.

  $ { block 'Save this as `in`:' text one two; block '' sh 'count=$(wc -l <<END' 1 2 END ')'
  >   block '' console '$ echo $count   at 12:34; \' '> cat in' '2 at 00:00' ... two
  >   block '<!-- fails -->' console '$ false'; block '<!-- not run: a reason -->' sh false; } | follow
  not run: a reason

Other output, more of it, another status, and a warning that the page does not show.

  $ block '' console '$ echo one' two | follow
  page.md:3: echo one
  exited with 0, and printed:
  one
  [1]
  $ block '' console '$ echo one; echo two >&2' one | follow | sed -n 1p
  page.md:3: echo one; echo two >&2
  $ block '' sh true 'false | true' true | follow
  page.md:4: false | true
  exited with 1, and printed:
  [1]
  $ block '<!-- fails -->' console '$ true' | follow | sed -n 1p
  page.md:3: true
  $ block '' sh 'echo warning: no effect' | follow | sed -n 1p
  page.md:3: echo warning: no effect

A command that only looks is tried again, but not for ever.

  $ block '' console '$ qstat' 0.head | follow 1 | sed -n 1p
  page.md:3: qstat

No block is passed over in silence.

  $ block '' '' 'qsub job.sh' | follow
  page.md:2: nothing says how to run this block, or why not
  [1]
  $ printf 'Run:\n\n    qsub job.sh\n' | follow
  page.md:3: put a block between plain fences, where the tests see it
  [1]

References that lead nowhere.

  $ mkdir -p top/doc man/man1; touch man/man1/qsub.1 top/doc/alone.md; echo '## A `job`, and more' > top/doc/a.md
  $ printf '%s\n' README.md doc/a.md tests/root/here.t > files
  $ echo '[a](doc/a.md#a-job-and-more) `man qsub` `root/here.t`' > top/README.md
  $ echo '[b](doc/b.md) [a](doc/a.md#a-job) `man qnone` `root/gone.t`' >> top/README.md
  $ "$TESTDIR/../manual/check-links" top files man
  README.md:2: there is no doc/b.md
  README.md:2: doc/a.md has no heading #a-job
  README.md:2: there is no test root/gone.t
  README.md:2: there is no man page qnone
  README.md: no link to doc/alone.md
  [1]
