AC_INIT([capstan], [0.1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([build-aux])
AC_CONFIG_SRCDIR([server/main.c])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_SUBST([ARFLAGS], [cr])
AC_PROG_CC
AM_PROG_AR
LT_INIT([disable-static])
AC_SYS_LARGEFILE

# Hardening: each flag that the compiler takes. The user's own flags come later, and so win.
# Fortifying needs optimisation, and hides from AddressSanitizer the calls that it replaces.
AC_DEFUN([CAPSTAN_FLAG], [
    AC_MSG_CHECKING([whether $CC takes $2])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $2"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <string.h>]], [$3])],
                   [$1="$$1 $2"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
    CFLAGS=$saved_CFLAGS])
CAPSTAN_FLAG([HARDENING_CFLAGS], [-fPIE])
CAPSTAN_FLAG([HARDENING_CFLAGS], [-fstack-protector-strong])
CAPSTAN_FLAG([HARDENING_CFLAGS], [-fstack-clash-protection])
CAPSTAN_FLAG([HARDENING_CFLAGS], [-fcf-protection])
AS_CASE(["$CPPFLAGS $CFLAGS"], [*_FORTIFY_SOURCE*|*-fsanitize=*], [],
        [CAPSTAN_FLAG([HARDENING_CFLAGS], [-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3], [
#if !__USE_FORTIFY_LEVEL
#error
#endif])])
CAPSTAN_FLAG([HARDENING_LDFLAGS], [-fPIE -pie])
CAPSTAN_FLAG([HARDENING_LDFLAGS], [[-Wl,-z,relro,-z,now,-z,noexecstack]])
AC_SUBST([HARDENING_CFLAGS])
AC_SUBST([HARDENING_LDFLAGS])

# Clang 14 takes a variable that is only there to be cleaned up for unused.
AC_MSG_CHECKING([whether $CC counts a clean-up as a use])
saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -Werror=unused-variable"
AC_COMPILE_IFELSE([AC_LANG_PROGRAM([[void drop(int *);]],
                                   [[__attribute__((cleanup(drop))) int kept = 0;]])],
                  [AC_MSG_RESULT([yes])],
                  [AC_MSG_RESULT([no]); AC_SUBST([QUIET_CFLAGS], [-Wno-unused-variable])])
CFLAGS=$saved_CFLAGS

AC_PATH_PROG([RPCGEN], [rpcgen])
AS_IF([test -z "$RPCGEN"], [AC_MSG_ERROR([rpcgen is missing; contrib/install-deps installs it])])

m4_pattern_forbid([^PKG_CHECK_MODULES$], [pkg-config is missing; contrib/install-deps installs it])
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.68])
PKG_CHECK_MODULES([TIRPC], [libtirpc])
PKG_CHECK_MODULES([SODIUM], [libsodium])
PKG_CHECK_MODULES([MUNGE], [munge])
PKG_CHECK_MODULES([EVENT], [libevent_core >= 2.1])
PKG_CHECK_MODULES([HTTP], [libevent_extra libevent_core])
PKG_CHECK_MODULES([LMDB], [lmdb])
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2])
PKG_CHECK_MODULES([EDIT], [libedit])
PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# A command or a keeper spends more time on loading shared libraries than on its work, so programs
# take these from the system's archives where there are any. The C library stays shared for its name
# services, MUNGE's because it must match the munged that is installed, and all of libtorque's.
AC_ARG_ENABLE([archives],
              [AS_HELP_STRING([--disable-archives],
                              [link every library shared, which makes programs slower to start])])
AC_SUBST([SHARED_LIBS], ["$TIRPC_LIBS $GLIB_LIBS $SODIUM_LIBS $MUNGE_LIBS"])
# Arguments: the variable's stem, the package, a function of it, and the archives with what they need.
AC_DEFUN([CAPSTAN_ARCHIVE], [
    AC_MSG_CHECKING([whether to link $2 statically])
    saved_LIBS=$LIBS saved_LDFLAGS=$LDFLAGS
    LIBS="$($PKG_CONFIG --libs-only-L $2) $4"
    LDFLAGS="$HARDENING_LDFLAGS $LDFLAGS"
    AS_IF([test "$enable_archives" = no], [AC_MSG_RESULT([no])],
          [AC_LINK_IFELSE([AC_LANG_CALL([], [$3])], [$1_LIBS=$LIBS; AC_MSG_RESULT([yes])],
                          [AC_MSG_RESULT([no])])])
    LIBS=$saved_LIBS LDFLAGS=$saved_LDFLAGS])
# AddressSanitizer defines XDR's names too, and looks for the real ones in the shared library.
AS_CASE([$CFLAGS], [*-fsanitize=*address*], [
    enable_archives=no
    TIRPC_LIBS="-Wl,--push-state,--no-as-needed $TIRPC_LIBS -Wl,--pop-state"])
CAPSTAN_ARCHIVE([TIRPC], [libtirpc], [xdrmem_create], [-l:libtirpc.a])
CAPSTAN_ARCHIVE([JANSSON], [jansson], [json_dumps], [-l:libjansson.a])
CAPSTAN_ARCHIVE([GLIB], [glib-2.0], [g_regex_new], [-l:libglib-2.0.a -l:libpcre2-8.a -pthread -lm])
CAPSTAN_ARCHIVE([SODIUM], [libsodium], [sodium_init], [-l:libsodium.a -pthread])
CAPSTAN_ARCHIVE([EVENT], [libevent_core], [event_base_new], [-l:libevent_core.a])

# Fewer pages to read and symbols to bind at each start. A linker only warns of a -z that it lacks.
saved_LDFLAGS=$LDFLAGS
LDFLAGS="$LDFLAGS -Wl,--fatal-warnings"
CAPSTAN_FLAG([LEAN_LDFLAGS], [[-Wl,--gc-sections]])
CAPSTAN_FLAG([LEAN_LDFLAGS], [[-Wl,-z,pack-relative-relocs]])
LDFLAGS=$saved_LDFLAGS
AC_SUBST([LEAN_LDFLAGS])

AC_ARG_WITH([pbs-home],
            [AS_HELP_STRING([--with-pbs-home=DIR],
                            [where daemons keep their state @<:@LOCALSTATEDIR/spool/capstan@:>@])],
            [pbs_home=$withval], [pbs_home='${localstatedir}/spool/capstan'])
AC_SUBST([pbs_home])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
