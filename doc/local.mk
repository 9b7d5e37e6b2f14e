dist_man_MANS = \
	doc/man/checkjob.1 doc/man/checknode.1 doc/man/diagnose.1 doc/man/momctl.1 \
	doc/man/pbs-config.1 doc/man/pbs.7 doc/man/pbs_detect.1 doc/man/pbs_selftest.1 \
	doc/man/pbs_backup.8 doc/man/pbs_first_start.8 doc/man/pbs_hold_cgroup.8 \
	doc/man/pbs_appreg.1 doc/man/pbs_from_maui.1 doc/man/pbs_gang.8 doc/man/pbs_stats.8 \
	doc/man/pbs_ifl.3 doc/man/pbs_local.1 doc/man/pbs_log.3 doc/man/pbs_mom.8 \
	doc/man/pbs_server.8 doc/man/pbs_sim.1 doc/man/pbs_tmrsh.1 doc/man/pbsdsh.1 \
	doc/man/pbsnodes.1 doc/man/qalter.1 doc/man/qconf.1 \
	doc/man/qdel.1 doc/man/pbs_keeper.8 doc/man/pbs_launch.8 \
	doc/man/qhist.1 doc/man/qhold.1 doc/man/qmgr.1 doc/man/qmove.1 doc/man/qmsg.1 \
	doc/man/qorder.1 doc/man/qpeek.1 doc/man/qrerun.1 doc/man/qrls.1 doc/man/qrun.1 \
	doc/man/qselect.1 doc/man/qsig.1 doc/man/qstart.1 doc/man/qstat.1 \
	doc/man/qsub.1 doc/man/qterm.1 doc/man/qwait.1 doc/man/releasehold.1 doc/man/releaseres.1 \
	doc/man/rm.3 doc/man/setres.1 doc/man/setspri.1 doc/man/showbf.1 doc/man/showq.1 \
	doc/man/showres.1 doc/man/showstart.1 doc/man/tm.3 doc/man/tracejob.1
dist_man_MANS += doc/man/pbs_doctor.1 doc/man/pbstop.1
dist_man_MANS += doc/man/pbs_web.1

# These pages are made from the attribute tables.
attribute_pages = \
	doc/man/pbs_job_attributes.7 doc/man/pbs_node_attributes.7 doc/man/pbs_queue_attributes.7 \
	doc/man/pbs_resources.7 doc/man/pbs_server_attributes.7 doc/man/pbs_user_attributes.7 \
	doc/man/pbs_account_attributes.7 doc/man/pbs_qos_attributes.7 \
	doc/man/pbs_reservation_attributes.7 doc/man/pbs_pe_attributes.7 \
	doc/man/pbs_plan_attributes.7
noinst_PROGRAMS += doc/man/attribute-pages
doc_man_attribute_pages_SOURCES = doc/man/attribute_pages.c
$(attribute_pages): doc/man/attribute-pages$(EXEEXT)
	$(AM_V_GEN)doc/man/attribute-pages $(basename $(@F)) > $@.new && mv $@.new $@

# One page describes all four commands.
qstart_pages = doc/man/qdisable.1 doc/man/qenable.1 doc/man/qstop.1
$(qstart_pages): doc/man/qstart.1
	$(AM_V_GEN)$(MKDIR_P) $(@D) && cp -f $< $@

nodist_man_MANS = $(attribute_pages) $(qstart_pages)
CLEANFILES += $(nodist_man_MANS)

dist_doc_DATA = \
	doc/administration.md doc/architecture.md doc/commands.md doc/contributing.md doc/detection.md \
	doc/external-scheduler.md doc/faults.md doc/fuzzing.md doc/gang.md doc/grid-engine.md \
	doc/guide.md doc/installation.md doc/jobs.md doc/migration.md doc/nodes.md doc/performance.md \
	doc/side-by-side.svg \
	doc/policy.md doc/protocol.md doc/queues.md doc/recovery.md doc/scheduling.md doc/slots.md doc/store.md \
	doc/security.md doc/tools.md
dist_doc_DATA += doc/web.md doc/web.png
