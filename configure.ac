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
AC_DEFUN([CAPSTAN_HARDEN], [
    AC_MSG_CHECKING([whether $CC takes $2])
    saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $2"
    AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <string.h>]], [$3])],
                   [$1="$$1 $2"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
    CFLAGS=$saved_CFLAGS])
CAPSTAN_HARDEN([HARDENING_CFLAGS], [-fPIE])
CAPSTAN_HARDEN([HARDENING_CFLAGS], [-fstack-protector-strong])
CAPSTAN_HARDEN([HARDENING_CFLAGS], [-fstack-clash-protection])
CAPSTAN_HARDEN([HARDENING_CFLAGS], [-fcf-protection])
AS_CASE(["$CPPFLAGS $CFLAGS"], [*_FORTIFY_SOURCE*|*-fsanitize=*], [],
        [CAPSTAN_HARDEN([HARDENING_CFLAGS], [-U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=3], [
#if !__USE_FORTIFY_LEVEL
#error
#endif])])
CAPSTAN_HARDEN([HARDENING_LDFLAGS], [-fPIE -pie])
CAPSTAN_HARDEN([HARDENING_LDFLAGS], [[-Wl,-z,relro,-z,now,-z,noexecstack]])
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
PKG_CHECK_MODULES([LMDB], [lmdb])
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2])
PKG_CHECK_MODULES([EDIT], [libedit])
PKG_CHECK_MODULES([JANSSON], [jansson])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# The shared libtirpc loads seven more libraries, which doubles the time that a command takes to
# start. Only its XDR routines are used, so take them from the archive where there is one.
# AddressSanitizer defines the same names, and looks for the real ones in the shared library.
AC_SUBST([SHARED_TIRPC_LIBS], [$TIRPC_LIBS])
AC_MSG_CHECKING([whether to link XDR statically])
saved_LIBS=$LIBS
LIBS="$($PKG_CONFIG --libs-only-L libtirpc) -l:libtirpc.a"
static_xdr=no
AS_CASE([$CFLAGS],
        [*-fsanitize=*address*],
        [TIRPC_LIBS="-Wl,--push-state,--no-as-needed $TIRPC_LIBS -Wl,--pop-state"],
        [AC_LINK_IFELSE([AC_LANG_CALL([], [xdrmem_create])], [TIRPC_LIBS=$LIBS static_xdr=yes])])
LIBS=$saved_LIBS
AC_MSG_RESULT([$static_xdr])

# Likewise qstat, which seldom writes JSON, should not load Jansson at each start.
AC_MSG_CHECKING([whether to link Jansson statically])
LIBS="$($PKG_CONFIG --libs-only-L jansson) -l:libjansson.a"
static_jansson=no
AC_LINK_IFELSE([AC_LANG_CALL([], [json_dumps])], [JANSSON_LIBS=$LIBS static_jansson=yes])
LIBS=$saved_LIBS
AC_MSG_RESULT([$static_jansson])

AC_ARG_WITH([pbs-home],
            [AS_HELP_STRING([--with-pbs-home=DIR],
                            [where daemons keep their state @<:@LOCALSTATEDIR/spool/capstan@:>@])],
            [pbs_home=$withval], [pbs_home='${localstatedir}/spool/capstan'])
AC_SUBST([pbs_home])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
