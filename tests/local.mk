if HAVE_CHECK
check_PROGRAMS += tests/unit/unit-tests tests/tools/cell-probe tests/tools/wire-probe
tests_unit_unit_tests_SOURCES = \
	tests/unit/backfill_test.c tests/unit/core_test.c tests/unit/gang_test.c tests/unit/main.c \
	tests/unit/matrix_test.c tests/unit/model_test.c tests/unit/priority_test.c \
	tests/unit/records_test.c tests/unit/relay_test.c tests/unit/resolver_test.c \
	tests/unit/rig.c tests/unit/rig.h tests/unit/sharing_test.c tests/unit/stage.c \
	tests/unit/stage.h tests/unit/suites.h tests/unit/units_test.c tests/unit/waitlist_test.c \
	tests/unit/link_test.c tests/unit/wire_test.c
tests_unit_unit_tests_SOURCES += tests/unit/rights_test.c tests/unit/roles.c tests/unit/roles.h \
	tests/unit/side_doors_test.c tests/unit/changes_test.c
tests_unit_unit_tests_LDADD = server/libsim.a server/libserver.a $(LDADD) $(LMDB_LIBS) $(CHECK_LIBS)
check_PROGRAMS += tests/tools/store-probe
tests_tools_store_probe_SOURCES = tests/tools/store_probe.c
tests_tools_store_probe_LDADD = server/libserver.a $(LDADD) $(LMDB_LIBS)
check_PROGRAMS += tests/simulation/fault-simulation
tests_simulation_fault_simulation_SOURCES = \
	tests/simulation/checks.c tests/simulation/faults.c tests/simulation/head.c \
	tests/simulation/keeper.c tests/simulation/machine.c tests/simulation/main.c \
	tests/simulation/network.c tests/simulation/simulation.c tests/simulation/simulation.h \
	tests/simulation/site.c tests/simulation/users.c
tests_simulation_fault_simulation_LDADD = server/libserver.a mom/libnode.a $(LDADD) $(LMDB_LIBS)
tests_tools_wire_probe_SOURCES = tests/tools/wire_probe.c
check_PROGRAMS += tests/tools/credential-probe
tests_tools_credential_probe_SOURCES = tests/tools/credential_probe.c
check_PROGRAMS += tests/tools/changes-probe
tests_tools_changes_probe_SOURCES = tests/tools/changes_probe.c
tests_tools_cell_probe_SOURCES = tests/tools/cell_probe.c
tests_tools_cell_probe_LDADD = mom/libnode.a $(LDADD)

test-programs: $(check_PROGRAMS)

# make check ONLY='unit cluster/qwait.t' runs some of them.
check-local: $(check_PROGRAMS)
	$(top_srcdir)/tests/run $(top_builddir) $(ONLY)

# This boots a virtual machine, and so is no part of make check. It takes ONLY too.
check-cgroup2: all
	$(MAKE) $(AM_MAKEFLAGS) test-programs
	$(top_srcdir)/tests/guest/run $(top_builddir) $(ONLY)
else
check-cgroup2: check-local
check-local:
	@echo 'The tests need Check. Run contrib/install-deps --tests, and configure again.' >&2; false
endif
.PHONY: check-cgroup2 test-programs

# These build all of Capstan again, and the first boots a virtual machine too.
check-packages: deb
	$(top_srcdir)/tests/packages/run $(top_builddir)
check-source: dist
	TARBALL=$(abs_builddir)/$(distdir).tar.gz timeout -k 10 3600 cram3 -v $(top_srcdir)/tests/packages/source.t
.PHONY: check-packages check-source
EXTRA_DIST += tests/packages

EXTRA_DIST += tests/doctor.sh
EXTRA_DIST += tests/web.sh tests/tools/browser.py
EXTRA_DIST += tests/door.sh $(addprefix tests/tools/,crowd.py held_calls.c meddler.py)

# A folder that the build has too is not named whole: its objects would be shipped with it.
EXTRA_DIST += tests/run tests/gang.sh tests/maui.sh tests/helpers.sh tests/sge.sh tests/sshd.sh \
	tests/cluster tests/conformance tests/faults tests/guest tests/inputs tests/root \
	tests/clients tests/manual tests/more-clients \
	tests/fixtures $(addprefix tests/tools/,conversation.py damage.py failing_sync.c stop_at_write.c) \
	$(addprefix tests/tools/,ifl_probe.c nvml.c on_terminal.py ranks.c tm_probe.c turns.py \
		refused_call.c settled_group.c type_at_prompt.py use.py wrong_clock.c)
