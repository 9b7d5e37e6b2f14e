# One build for the whole tree. Programs are built into bin/, sbin/ and libexec/capstan/, and their
# data into share/capstan/, as they are installed, so that they find each other in the build tree too.

ACLOCAL_AMFLAGS = -I build-aux
AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir) -I$(top_builddir) \
	-DBINDIR='"$(bindir)"' -DSBINDIR='"$(sbindir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"' \
	-DPKGDATADIR='"$(pkgdatadir)"' -DDEFAULT_PBS_HOME='"$(pbs_home)"' \
	$(GLIB_CFLAGS) $(TIRPC_CFLAGS) $(SODIUM_CFLAGS) $(MUNGE_CFLAGS) $(EVENT_CFLAGS) \
	$(LMDB_CFLAGS) $(HWLOC_CFLAGS) $(JANSSON_CFLAGS)
# Callbacks have parameters that they do not need, and tables leave out the columns that are zero.
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wmissing-prototypes -Wno-unused-parameter \
	-Wno-missing-field-initializers $(QUIET_CFLAGS) $(HARDENING_CFLAGS) $(WERROR)
AM_LDFLAGS = -Wl,--as-needed $(LEAN_LDFLAGS) $(HARDENING_LDFLAGS)
# A program takes from these only what it calls.
LDADD = clients/libcommon.a lib/libcapstan.a \
	$(TIRPC_LIBS) $(GLIB_LIBS) $(SODIUM_LIBS) $(MUNGE_LIBS) $(EVENT_LIBS)

noinst_LIBRARIES =
noinst_PROGRAMS =
check_PROGRAMS =
bin_PROGRAMS =
sbin_PROGRAMS =
BUILT_SOURCES =
CLEANFILES = $(BUILT_SOURCES)
EXTRA_DIST = LICENSE .clang-format .clang-tidy .flake8

# rpcgen names the header after its input's path, so it is run from the top of the source. It
# declares a variable that it may not use.
%.h: %.x
	$(AM_V_GEN)$(MKDIR_P) $(@D) && (cd $(top_srcdir) && $(RPCGEN) -h $*.x) > $@.new && mv $@.new $@
%_xdr.c: %.x
	$(AM_V_GEN)$(MKDIR_P) $(@D) && (cd $(top_srcdir) && $(RPCGEN) -i 0 -c $*.x) > $@.new && \
		sed '/register int32_t \*buf;/d; /^[[:space:]]*int i;$$/d' $@.new > $@ && rm $@.new

# Automake makes these by itself only for its own goals, such as all.
built-sources: $(BUILT_SOURCES)
.PHONY: built-sources

include lib/local.mk
include server/local.mk
include mom/local.mk
include clients/local.mk
include clients/detect/local.mk
include clients/web/local.mk
include tests/local.mk
include tests/fuzz/local.mk
include doc/local.mk
include contrib/local.mk
include contrib/completion/local.mk
include contrib/systemd/local.mk
