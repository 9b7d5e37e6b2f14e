detection = \
	clients/detect/component.c clients/detect/component.h clients/detect/detect.c \
	clients/detect/detect.h clients/detect/folder.c clients/detect/folder.h

bin_PROGRAMS += bin/pbs_detect
bin_pbs_detect_SOURCES = clients/detect/pbs_detect.c $(detection)
bin_pbs_detect_LDADD = $(LDADD) $(JANSSON_LIBS)

bin_PROGRAMS += bin/pbs_selftest
bin_pbs_selftest_SOURCES = $(detection) \
	clients/detect/selftest/checks.c clients/detect/selftest/checks.h \
	clients/detect/selftest/child.c clients/detect/selftest/child.h \
	clients/detect/selftest/main.c clients/detect/selftest/trial.c clients/detect/selftest/trial.h

componentsdir = $(pkgdatadir)/components
nodist_components_DATA = share/capstan/components/Capstan.conf share/capstan/components/None.conf
examplesdir = $(pkgdatadir)/examples
dist_examples_DATA = \
	clients/detect/examples/SGE.conf clients/detect/examples/Slurm.conf \
	clients/detect/examples/TORQUE.conf
selftestdir = $(pkgdatadir)/selftest
selftest_scripts = mpi_ring.c mpi_ring.sh pbs_script.shell rm_script.mpich rm_script.openmpi
nodist_selftest_DATA = $(addprefix share/capstan/selftest/,$(selftest_scripts))
oscardir = $(pkgdatadir)/oscar
dist_oscar_DATA = contrib/oscar/Capstan.pm
nodist_oscar_SCRIPTS = share/capstan/oscar/pbs_test

CLEANFILES += $(nodist_components_DATA) $(nodist_selftest_DATA) $(nodist_oscar_SCRIPTS)
EXTRA_DIST += clients/detect/components/Capstan.conf clients/detect/components/None.conf \
	$(addprefix clients/detect/scripts/,$(selftest_scripts)) contrib/oscar/pbs_test

version_parts = $(subst ., ,$(VERSION))
share/capstan/components/%: clients/detect/components/% Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|@major[@]|$(word 1,$(version_parts))|' \
		-e 's|@minor[@]|$(word 2,$(version_parts))|' $< > $@.new && mv $@.new $@
share/capstan/selftest/%: clients/detect/scripts/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp -f $< $@
share/capstan/oscar/%: contrib/oscar/%
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp -f $< $@
