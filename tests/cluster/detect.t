pbs_detect shows the component in force. As installed, and here moved, that is Capstan's.

  $ . "$TESTDIR/../helpers.sh"
  $ data=$(realpath "$(dirname "$(command -v qsub)")/../share/capstan")
  $ detect() { run pbs_detect "$@" > said; status=$?; sed "s#$data#DATA#" said; return $status; }
  $ detect
  name = Capstan
  pkg = capstan
  major = \d+ (re)
  minor = \d+ (re)
  test = DATA/oscar/pbs_test
  jobscript = pbs_script
  gui =
  $ test -x "$(pbs_detect test)" && qsub --version | grep -c "capstan-$(pbs_detect major)\.$(pbs_detect minor)\."
  1

The folder is the option's, else the variable's. With only None, the name is None.

  $ mkdir none other; cp "$data/components/None.conf" none; cp "$data/examples/SGE.conf" other
  $ PBS_DETECT_DIR=none pbs_detect name; PBS_DETECT_DIR=none pbs_detect --components other name; PBS_DETECT_DIR= pbs_detect name
  None
  SGE
  Capstan
  $ pbs_detect --components none --json | python3 -c 'import json, sys; print(json.load(sys.stdin))'
  {'name': 'None', 'pkg': None, 'major': None, 'minor': None, 'test': None, 'jobscript': None, 'gui': None}

Each example wins over None, whichever comes first in the folder.

  $ export PBS_DETECT_DIR=c; only() { rm -rf c; mkdir c; for each; do cp "$data"/*/$each.conf c; done; }
  $ for name in Capstan SGE Slurm TORQUE; do only None $name; detect | grep -vE '^m(aj|in)or' | sed 's/.* = *//' | xargs; done
  Capstan capstan DATA/oscar/pbs_test pbs_script
  SGE sge /usr/lib/oscar/testing/sge/sge_test sge_script qmon
  Slurm slurm /usr/lib/oscar/testing/slurm/slurm_test slurm_script
  TORQUE torque /usr/lib/oscar/testing/torque/pbs_test pbs_script
  $ detect --json
  {
      "name": "TORQUE",
      "pkg": "torque",
      "major": 6,
      "minor": 1,
      "test": "/usr/lib/oscar/testing/torque/pbs_test",
      "jobscript": "pbs_script",
      "gui": null
  }

No component, or several real ones, is an error.

  $ only; detect
  2> pbs_detect: there is no component in WORK/c, not even None
  2> hint: A component is a file NAME.conf. See man pbs_detect
  [1]
  $ only Capstan Slurm; detect --json
  2> pbs_detect: more than one resource manager has a component in WORK/c: Capstan (Capstan.conf), Slurm (Slurm.conf)
  2> hint: Remove all but the one that runs this cluster
  [1]
  $ only None Capstan SGE TORQUE; detect | head -n 1
  2> pbs_detect: more than one resource manager has a component in WORK/c: Capstan (Capstan.conf), SGE (SGE.conf), TORQUE (TORQUE.conf)
  $ detect --components missing; detect --components ''; detect --components ok.sh
  2> pbs_detect: cannot read the folder WORK/missing: No such file or directory
  2> pbs_detect: cannot read the folder '': No such file or directory
  2> pbs_detect: cannot read the folder WORK/ok.sh: Not a directory
  [1]

What editors and package managers leave does not count. Any other file gets a warning.

  $ only Capstan; for name in Slurm.conf~ .Slurm.conf.swp '#Slurm.conf#' Slurm.conf.bak Slurm.conf.dpkg-old Slurm.conf.rpmsave Slurm.pm; do
  >   cp "$data/examples/Slurm.conf" "c/$name"
  > done; ln -s nowhere c/.#Slurm.conf; detect name
  Capstan
  2> warning: WORK/c/Slurm.pm is passed over: a component's name ends in .conf

Comments, blanks and Windows's line ends are taken. A relative test is in the component's folder.
What is shown is itself a component.

  $ only; printf '# ours\r\n\r\nname=My "RM" # here\r\n pkg = my\r\nmajor=1\r\nminor=0\r\ntest = ../bin/try\r\njobscript=s' > c/My.conf
  $ detect name; detect test; pbs_detect --json | grep name
  My "RM"
  WORK/bin/try
      "name": "My \"RM\"",
  $ pbs_detect > good; cp good c/My.conf; pbs_detect | cmp - good

A malformed component is an error, even beside a good one.

  $ only None; for change in 's/^pkg.*/pkg/' 's/^gui/giu/' '$a name = Again' 's/^major.*/major = 1.5/' 's/^minor.*/minor = -1/' \
  >   's,^jobscript.*,jobscript = ../s,' 's/My/\xff/' 's/My/\x1b/' 's/My/\x00/' '/^pkg/d; s/^test.*/test =/' d; do
  >   sed "$change" good > c/My.conf; detect && echo accepted
  > done
  2> pbs_detect: WORK/c/My.conf:2: 'pkg' is not of the form KEY = VALUE
  2> pbs_detect: WORK/c/My.conf:7: 'giu' is none of the keys name, pkg, major, minor, test, jobscript, gui
  2> pbs_detect: WORK/c/My.conf:8: name is given twice
  2> pbs_detect: WORK/c/My.conf:3: major must be a whole number, not '1.5'
  2> pbs_detect: WORK/c/My.conf:4: minor must be a whole number, not '-1'
  2> pbs_detect: WORK/c/My.conf:6: jobscript must be a word of letters, digits and _-+., not '../s'
  2> pbs_detect: WORK/c/My.conf:1: name must be UTF-8 text without control characters, not '\xff "RM"'
  2> pbs_detect: WORK/c/My.conf:1: name must be UTF-8 text without control characters, not '\x1b "RM"'
  2> pbs_detect: WORK/c/My.conf is not plain text: it holds NUL bytes
  2> hint: If it was saved as UTF-16, save it again as UTF-8
  2> pbs_detect: WORK/c/My.conf has no value for pkg, test
  2> pbs_detect: WORK/c/My.conf has no value for name, pkg, major, minor, test, jobscript
  [1]
  $ for make in mkfifo mkdir 'ln -s nowhere' 'install -m 0 good'; do only None; $make c/My.conf; detect; done
  2> pbs_detect: WORK/c/My.conf is not a plain file
  2> pbs_detect: WORK/c/My.conf is not a plain file
  2> pbs_detect: cannot read WORK/c/My.conf: No such file or directory
  2> pbs_detect: cannot read WORK/c/My.conf: Permission denied
  [1]
  $ brief pbs_detect version; brief pbs_detect --json name
  2> pbs_detect: 'version' is none of the keys name, pkg, major, minor, test, jobscript, gui
  2> pbs_detect: give one key, or --json, or neither
  [2]
