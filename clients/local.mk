noinst_LIBRARIES += clients/libcommon.a
clients_libcommon_a_SOURCES = \
	clients/common/attachment.c clients/common/attachment.h clients/common/dialect.c \
	clients/common/dialect.h clients/common/display.c clients/common/display.h \
	clients/common/job_command.c clients/common/job_command.h clients/common/job_flags.c \
	clients/common/job_flags.h clients/common/job_paths.c clients/common/json.c \
	clients/common/json.h clients/common/more_attributes.c clients/common/more_attributes.h \
	clients/common/past_jobs.c clients/common/past_jobs.h clients/common/resource_list.c \
	clients/common/resource_list.h clients/common/servers.c clients/common/servers.h \
	clients/common/subject.c clients/common/subject.h \
	clients/common/typed_words.c clients/common/typed_words.h clients/common/variables.c \
	clients/common/variables.h clients/common/names.c

bin_PROGRAMS += bin/qalter
bin_qalter_SOURCES = clients/user/qalter.c

bin_PROGRAMS += bin/qdel
bin_qdel_SOURCES = clients/user/qdel.c

bin_PROGRAMS += bin/qhold
bin_qhold_SOURCES = clients/user/qhold.c

bin_PROGRAMS += bin/qrls
bin_qrls_SOURCES = clients/user/qrls.c

bin_PROGRAMS += bin/qmove
bin_qmove_SOURCES = clients/user/qmove.c

bin_PROGRAMS += bin/qorder
bin_qorder_SOURCES = clients/user/qorder.c

bin_PROGRAMS += bin/qselect
bin_qselect_SOURCES = clients/user/qselect.c

bin_PROGRAMS += bin/qsig
bin_qsig_SOURCES = clients/user/qsig.c

bin_PROGRAMS += bin/qstat
bin_qstat_SOURCES = \
	clients/user/qstat/full.c clients/user/qstat/job_tables.c clients/user/qstat/layout.h \
	clients/user/qstat/listing.c clients/user/qstat/listing.h clients/user/qstat/main.c \
	clients/user/qstat/pro_form.c clients/user/qstat/pro_form.h clients/user/qstat/queue_tables.c
bin_qstat_LDADD = $(LDADD) $(JANSSON_LIBS)

bin_PROGRAMS += bin/qsub
bin_qsub_SOURCES = clients/user/qsub/main.c $(qsub_parts)
qsub_parts = \
	clients/user/qsub/directive_words.c clients/user/qsub/directive_words.h \
	clients/user/qsub/directives.c clients/user/qsub/directives.h clients/user/qsub/dry_run.c \
	clients/user/qsub/dry_run.h clients/user/qsub/filter.c clients/user/qsub/filter.h \
	clients/user/qsub/flags.c clients/user/qsub/flags.h \
	clients/user/qsub/interactive.c clients/user/qsub/interactive.h \
	clients/user/qsub/request_files.c clients/user/qsub/request_files.h \
	clients/user/qsub/script.c clients/user/qsub/script.h \
	clients/user/qsub/sge_choice.c clients/user/qsub/sge_choice.h \
	clients/user/qsub/sge_compose.c clients/user/qsub/sge_compose.h \
	clients/user/qsub/sge_holds.c clients/user/qsub/sge_holds.h \
	clients/user/qsub/sge_options.c clients/user/qsub/sge_options.h \
	clients/user/qsub/sge_resources.c clients/user/qsub/sge_resources.h \
	clients/user/qsub/sge_submit.c clients/user/qsub/sge_submit.h \
	clients/user/qsub/sge_sync.c clients/user/qsub/sge_sync.h \
	clients/user/qsub/sge_words.c clients/user/qsub/sge_words.h \
	clients/user/qsub/site_config.c \
	clients/user/qsub/site_config.h clients/user/qsub/submission.c \
	clients/user/qsub/submission.h

bin_PROGRAMS += bin/qwait
bin_qwait_SOURCES = \
	clients/user/qwait/main.c clients/user/qwait/progress.c clients/user/qwait/progress.h
bin_qwait_LDADD = $(live_ldadd)

bin_PROGRAMS += bin/qmsg
bin_qmsg_SOURCES = clients/user/qmsg.c

bin_PROGRAMS += bin/qpeek
bin_qpeek_SOURCES = clients/user/qpeek.c

bin_PROGRAMS += bin/qhist
bin_qhist_SOURCES = \
	clients/user/qhist/forms.h clients/user/qhist/json.c clients/user/qhist/main.c \
	clients/user/qhist/span.c clients/user/qhist/span.h clients/user/qhist/summary.c \
	clients/user/qhist/summary.h clients/user/qhist/text.c
bin_qhist_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
bin_qhist_LDADD = $(LDADD) $(JANSSON_LIBS)

bin_PROGRAMS += bin/tracejob
bin_tracejob_SOURCES = clients/user/tracejob/main.c $(job_trace)
job_trace = clients/user/tracejob/trace.c clients/user/tracejob/trace.h

bin_PROGRAMS += bin/pbsdsh
bin_pbsdsh_SOURCES = clients/task/pbsdsh.c clients/task/runner.c clients/task/runner.h

bin_PROGRAMS += bin/pbs_tmrsh
bin_pbs_tmrsh_SOURCES = clients/task/pbs_tmrsh.c clients/task/runner.c clients/task/runner.h

bin_PROGRAMS += bin/pbs_appreg
bin_pbs_appreg_SOURCES = \
	clients/admin/appreg/main.c clients/admin/appreg/profile.c clients/admin/appreg/profile.h

bin_PROGRAMS += bin/qrerun
bin_qrerun_SOURCES = clients/admin/qrerun.c

queue_switch = clients/admin/queue_switch.c clients/admin/queue_switch.h
bin_PROGRAMS += bin/qstart
bin_qstart_SOURCES = clients/admin/qstart.c $(queue_switch)

bin_PROGRAMS += bin/qstop
bin_qstop_SOURCES = clients/admin/qstop.c $(queue_switch)

bin_PROGRAMS += bin/qenable
bin_qenable_SOURCES = clients/admin/qenable.c $(queue_switch)

bin_PROGRAMS += bin/qdisable
bin_qdisable_SOURCES = clients/admin/qdisable.c $(queue_switch)

bin_PROGRAMS += bin/pbsnodes
bin_pbsnodes_SOURCES = \
	clients/admin/pbsnodes/main.c clients/admin/pbsnodes/pro_views.c \
	clients/admin/pbsnodes/view.h clients/admin/pbsnodes/views.c
bin_pbsnodes_LDADD = $(LDADD) $(JANSSON_LIBS)

bin_PROGRAMS += bin/pbs_stats
bin_pbs_stats_SOURCES = clients/admin/pbs_stats.c
bin_pbs_stats_LDADD = $(LDADD) $(JANSSON_LIBS)

bin_PROGRAMS += bin/qterm
bin_qterm_SOURCES = clients/admin/qterm.c

bin_PROGRAMS += bin/momctl
bin_momctl_SOURCES = \
	clients/admin/momctl/diagnosis.c clients/admin/momctl/diagnosis.h clients/admin/momctl/home.c \
	clients/admin/momctl/main.c

bin_PROGRAMS += bin/pbs_gang
bin_pbs_gang_SOURCES = clients/admin/gang/draw.c clients/admin/gang/main.c $(gang_picture)
gang_picture = clients/admin/gang/json.c clients/admin/gang/picture.c clients/admin/gang/picture.h
bin_pbs_gang_LDADD = $(LDADD) $(JANSSON_LIBS)

bin_PROGRAMS += bin/qmgr
bin_qmgr_SOURCES = \
	clients/admin/qmgr/execute.c clients/admin/qmgr/execute.h clients/admin/qmgr/main.c \
	clients/admin/qmgr/show.c clients/admin/qmgr/show.h
bin_qmgr_CPPFLAGS = $(AM_CPPFLAGS) $(EDIT_CFLAGS)
bin_qmgr_LDADD = $(LDADD) $(EDIT_LIBS)

bin_PROGRAMS += bin/qconf
bin_qconf_SOURCES = \
	clients/admin/qconf/actions.h clients/admin/qconf/main.c clients/admin/qconf/objects.c \
	clients/admin/qconf/pe_file.c clients/admin/qconf/pe_file.h clients/admin/qconf/pes.c \
	clients/admin/qconf/roles.c

bin_PROGRAMS += bin/qrun
bin_qrun_SOURCES = clients/admin/qrun.c

noinst_LIBRARIES += clients/libpolicy.a
clients_libpolicy_a_SOURCES = \
	clients/policy/bookings.c clients/policy/bookings.h clients/policy/cells.c \
	clients/policy/cells.h clients/policy/command.c clients/policy/command.h \
	clients/policy/forecast.c clients/policy/forecast.h clients/policy/nodes.c \
	clients/policy/nodes.h clients/policy/objects.c clients/policy/objects.h \
	clients/policy/workload.c clients/policy/workload.h
policy_ldadd = clients/libpolicy.a $(LDADD)

noinst_LIBRARIES += clients/liblive.a
clients_liblive_a_SOURCES = clients/live/mirror.c clients/live/mirror.h
clients_liblive_a_SOURCES += clients/live/tasks.c clients/live/tasks.h
live_ldadd = clients/liblive.a $(policy_ldadd)

bin_PROGRAMS += bin/checkjob
bin_checkjob_SOURCES = clients/policy/checkjob.c
bin_checkjob_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/checknode
bin_checknode_SOURCES = clients/policy/checknode.c
bin_checknode_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/diagnose
bin_diagnose_SOURCES = \
	clients/policy/diagnose/main.c clients/policy/diagnose/priorities.c \
	clients/policy/diagnose/reports.h clients/policy/diagnose/shares.c
bin_diagnose_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/releasehold
bin_releasehold_SOURCES = clients/policy/releasehold.c
bin_releasehold_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/releaseres
bin_releaseres_SOURCES = clients/policy/releaseres.c
bin_releaseres_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/setres
bin_setres_SOURCES = clients/policy/setres.c
bin_setres_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/setspri
bin_setspri_SOURCES = clients/policy/setspri.c
bin_setspri_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/showbf
bin_showbf_SOURCES = clients/policy/showbf.c
bin_showbf_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/showq
bin_showq_SOURCES = clients/policy/showq.c
bin_showq_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/showres
bin_showres_SOURCES = clients/policy/showres.c
bin_showres_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/showstart
bin_showstart_SOURCES = clients/policy/showstart.c
bin_showstart_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/pbs_doctor
bin_pbs_doctor_SOURCES = \
	clients/admin/doctor/cgroups.c clients/admin/doctor/checks.h \
	clients/admin/doctor/clocks.c clients/admin/doctor/daemons.c \
	clients/admin/doctor/daemons.h clients/admin/doctor/disks.c \
	clients/admin/doctor/examine.c clients/admin/doctor/examine.h \
	clients/admin/doctor/host.c clients/admin/doctor/main.c \
	clients/admin/doctor/moms.c clients/admin/doctor/munge.c \
	clients/admin/doctor/nodes.c clients/admin/doctor/output.c \
	clients/admin/doctor/permissions.c clients/admin/doctor/queues.c \
	clients/admin/doctor/report.c clients/admin/doctor/report.h \
	clients/admin/doctor/server.c clients/admin/doctor/site.c \
	clients/admin/doctor/site.h
bin_pbs_doctor_LDADD = $(policy_ldadd)

bin_PROGRAMS += bin/pbstop
bin_pbstop_SOURCES = \
	clients/top/feed.c clients/top/feed.h clients/top/job_list.c \
	clients/top/job_list.h clients/top/main.c clients/top/node_map.c \
	clients/top/node_map.h clients/top/screen.c clients/top/screen.h \
	clients/top/terminal.c clients/top/terminal.h clients/top/view.c \
	clients/top/view.h
bin_pbstop_LDADD = $(live_ldadd)

bin_PROGRAMS += bin/pbs_local
bin_pbs_local_SOURCES = \
	clients/local/bring_up.c clients/local/bring_up.h clients/local/cluster.c \
	clients/local/cluster.h clients/local/daemons.c clients/local/daemons.h \
	clients/local/main.c clients/local/throwaway.c clients/local/throwaway.h

bin_PROGRAMS += bin/pbs_from_maui
bin_pbs_from_maui_SOURCES = clients/admin/from_maui/main.c $(from_maui_parts)
from_maui_parts = \
	clients/admin/from_maui/families.c clients/admin/from_maui/families.h \
	clients/admin/from_maui/hosts.c clients/admin/from_maui/hosts.h \
	clients/admin/from_maui/parameters.c clients/admin/from_maui/plan.c \
	clients/admin/from_maui/plan.h clients/admin/from_maui/principals.c \
	clients/admin/from_maui/reservations.c clients/admin/from_maui/rules.c \
	clients/admin/from_maui/rules.h clients/admin/from_maui/settings.c \
	clients/admin/from_maui/settings.h clients/admin/from_maui/weights.c
bin_pbs_from_maui_LDADD = $(LDADD) -lm
