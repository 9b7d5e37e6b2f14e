# systemd reads units from /usr/local/lib as it does from /usr/lib.
unitdir = $(prefix)/lib/systemd/system
nodist_unit_DATA = $(addprefix contrib/systemd/pbs_,$(addsuffix .service,jobs mom server web))
nodist_pkglibexec_SCRIPTS = contrib/systemd/pbs_first_start contrib/systemd/pbs_hold_cgroup

for_systemd = $(nodist_unit_DATA) $(nodist_pkglibexec_SCRIPTS)
CLEANFILES += $(for_systemd)
EXTRA_DIST += $(addsuffix .in,$(for_systemd))
$(for_systemd): %: %.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed -e 's|@bindir[@]|$(bindir)|g; s|@sbindir[@]|$(sbindir)|g' \
		-e 's|@pkglibexecdir[@]|$(pkglibexecdir)|g; s|@pbs_home[@]|$(pbs_home)|g' \
		$< > $@.new && mv $@.new $@
