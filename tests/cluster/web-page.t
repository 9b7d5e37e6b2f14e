pbs_web's page, in headless Chromium. Ubuntu has no package of that.

  $ command -v chromium > /dev/null || exit 80
  $ . "$TESTDIR/../helpers.sh"; . "$TESTDIR/../web.sh"
  $ mkfifo orders answers; python3 "$TESTDIR/../tools/browser.py" < orders > answers 2> browser.log &
  $ exec 3> orders 4< answers
  $ browser() { printf '%s\n' "$*" >&3; read -r _line <&4 || cat browser.log; [ -z "$_line" ] || printf '%s\n' "$_line" | norm; }
  $ text() { browser "eval \$\$('$1').map(it => it.innerText).join(' | ')"; }
  $ reads() { case $(text "$1") in $2) ;; *) return 1 ;; esac; }
  $ shows() { wait_for reads "$@" || text "$1"; }
  $ style() { browser "eval getComputedStyle(\$('$1')).$2"; }
  $ serve pbs_web; browser size 1280 900; browser scheme light; browser open $URL
  $ shows '#status' Live; shows .cell 'n1 0/2 | n2 0/2 | n3 0/2 | n4 0/2'; shows '#jobs' 'No waiting job to show.'

It follows the cluster without being loaded again, and colours the nodes by their use.

  $ browser eval window.mark = 7
  7
  $ sub A -N first -l nodes=n1:ppn=2+n2:ppn=1,walltime=1:00:00 block.sh; pbsnodes -o n4
  $ shows .cell 'n1 2/2 | n2 1/2 | n3 0/2 | n4 offline'; shows '.tile strong' '37% | 3 of 4 | 1 | 0'
  $ for cell in 1 2 3 4; do style ".cell:nth-child($cell)" background; done | sort -u | wc -l
  4
  $ browser eval window.mark
  7

A waiting job has its reason and its expected start, and is on the timeline. Its name is only text.

  $ name='<img/src=x/onerror=window.mark=0>'
  $ sub B -N "$name" -l nodes=3:ppn=2,walltime=1:00:00 block.sh
  $ shows '#jobs tbody tr' "$(num $B) $name USER batch queued 6 1h * by *:* in * waiting for other jobs to end*"
  $ qmgr -c "create reservation repair nodes=n4,start=$(($(date +%s) + 10800)),duration=1:00:00"
  $ shows '#timeline .label' "$(num $B) $name 6 CPUs * USER | repair 2 CPUs"
  $ browser "eval \$\$('.bar').map(it => [it.offsetLeft, it.offsetWidth].map(x => Math.round(4 * x / it.parentNode.offsetWidth)))"
  [[1, 1], [3, 1]]

A click opens a job's history, or a node.

  $ browser click '#jobs td a'; shows h3 "$name*queued"; shows '.history li' "*Job Queued at request of USER@HOST*job name = $name*"
  $ browser "eval [window.mark, \$\$('main img, dialog img').length]"
  [7, 0]
  $ browser click '#close'; shows 'dialog[open], h3' ''
  $ browser click .cell; shows '#details' "*n1*busy*2 of 2 in use*first*"; browser click '#close'; shows 'dialog[open], h3' ''
  $ browser click '#lookup'; browser type 999; browser enter; shows '#details' 'Unknown Job Id*'
  $ browser click '#close'; shows '#details p' ''

Jobs come in pages, by phase, and can be filtered.

  $ for i in $(seq 25); do qsub -h -N held$i ok.sh; done > /dev/null
  $ shows '#jobs .pager span' '1*20 of 26'; browser click '#jobs .pager a:nth-of-type(3)'
  $ shows '#jobs td.name' 'held20 | held21 | held22 | held23 | held24 | held25'
  $ browser click '#phases a:nth-child(2)'; shows '#jobs td.name' first
  $ browser click '#phases a:nth-child(1)'; shows '#jobs .pager span' '1*20 of 26'
  $ browser click '#name'; browser type d25; shows '#jobs td.name' held25

The gang matrix, and fair shares.

  $ qdel $B; mkqueue shared time_sharing=true; qmgr -c 'set user DEFAULT fairshare_target = 50'
  $ qmgr -c 'set server fairshare = difference'
  $ sub C -q shared -l nodes=n3:ppn=2 block.sh; sub D -q shared -l nodes=n3:ppn=2 block.sh
  $ shows .slot "$(num $C) | $(num $D)"; shows .share 'USER 100% target 50%'

It is light or dark as the system is, unless the reader chooses.

  $ colours() { echo "$(style body color) on $(style body backgroundColor)"; }
  $ colours; browser scheme dark; colours; browser click '#theme'; colours
  rgb(23, 33, 46) on rgb(243, 245, 248)
  rgb(228, 234, 242) on rgb(13, 19, 27)
  rgb(23, 33, 46) on rgb(243, 245, 248)

With many nodes a cell stands for several, and opens into them.

  $ seq 1000 | sed 's/^/create node x/' | qmgr
  $ shows '#map .foot > span' '3 nodes to a cell'; browser click '.cell:nth-child(2)'; shows .cell 'n4 offline | x1 down | x2 down'

On a narrow screen nothing sticks out, and a job still has its reason.

  $ browser size 340 700; shows '#jobs td.text' 'held since*'
  $ browser "eval [innerWidth, document.documentElement.scrollWidth, \$\$('section').filter(it => it.scrollWidth > it.clientWidth).map(it => it.innerText)]"
  [340, 340, []]

It says when it is out of date, and comes back by itself.

  $ crash server; shows '#status' 'Not live'; shows '#problem' 'cannot connect to server*'
  $ revive; shows '#status' Live
  $ stop_serving; shows '#problem' 'pbs_web cannot be reached'
  $ PORT=$(echo $URL | sed 's/.*://; s,/,,'); serve pbs_web; shows '#status' Live

It has asked no other host for anything, and had no error. The policy would stop markup, were there a slip.

  $ browser hosts; browser problems
  127.0.0.1
  $ browser "eval document.body.innerHTML = '<b>'" | cut -d : -f 1; browser problems | grep -c TrustedHTML
  TypeError
  1
  $ exec 3>&-; finish $A $C $D; stop_serving; wait
