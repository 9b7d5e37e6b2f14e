Every installed program and library is hardened.

Fortifying needs optimisation, and is left out under a sanitizer. It always replaces the calls of the
printf family, so a file that has none of those passes. A static library could bring the stack
protector's symbol by itself, so where GCC has recorded the flags of our files, those count too.

  $ flags=$(cat "$TESTDIR/../CFLAGS")
  $ case $flags in *-fsanitize=*) fortified=false ;;
  >   *) cc $flags -dM -E - < /dev/null | grep -q __OPTIMIZE__ && fortified=true || fortified=false ;;
  > esac
  $ audit() {
  >   readelf -W --program-headers --dynamic --dyn-syms "$1" > facts
  >   lacks() { echo "${file##*/}: $1"; }; file=$1
  >   case $1 in *.so*) ;; *) grep -q 'FLAGS_1.* PIE' facts || lacks 'not PIE' ;; esac
  >   grep -q GNU_RELRO facts || lacks 'no RELRO'
  >   grep -q 'FLAGS.* BIND_NOW' facts || lacks 'lazy binding'
  >   grep -q 'GNU_STACK.* RW  ' facts || lacks 'executable stack'
  >   grep -q ' __stack_chk_fail' facts || lacks 'no stack protector'
  >   readelf -p .debug_str "$1" 2> /dev/null | grep 'GNU C.* -std=gnu11' | grep -vq -e -fstack-protector-strong &&
  >     lacks 'a file was compiled without the stack protector'
  >   $fortified && grep -qE 'UND (|f|d|s|sn|as|vsn)printf@' facts && lacks 'not fortified'
  >   return 0
  > }

The tests' own programs are put in bin/ too.

  $ find "$(dirname "$(command -v qsub)")/.." -type f ! -name '*-probe' ! -name '*-tests' ! -name 'fuzz-*' ! -name first-fit |
  >   while read -r path; do head -c 4 "$path" | grep -qa '^.ELF' && echo "$path"; done | sort > files
  $ while read -r path; do audit "$path"; done < files
  $ sed 's,.*/,,' files | grep -xE 'qsub|pbs_(server|mom|keeper|launch)|libtorque\.so.*' | LC_ALL=C sort | xargs
  libtorque.so.2.0.0 pbs_keeper pbs_launch pbs_mom pbs_server qsub

Each check can fail.

  $ echo 'int printf(const char *, ...); int main(int count, char **words) { return printf("%d", count); }' > soft.c
  $ gcc -g -std=gnu11 -fno-stack-protector -fno-PIE -no-pie -Wl,-z,norelro,-z,lazy,-z,execstack -o soft soft.c 2> /dev/null
  $ fortified=true; audit soft
  soft: not PIE
  soft: no RELRO
  soft: lazy binding
  soft: executable stack
  soft: no stack protector
  soft: a file was compiled without the stack protector
  soft: not fortified
