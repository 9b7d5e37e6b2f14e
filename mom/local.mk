# What the mom and the keeper share.
noinst_LIBRARIES += mom/libnode.a
mom_libnode_a_SOURCES = \
	mom/confine/backend.h mom/confine/cell.c mom/confine/cell.h mom/confine/cgroup1.c \
	mom/confine/cgroup2.c mom/confine/choose.c mom/confine/choose.h mom/confine/device_filter.c \
	mom/protocol/dialogue.c mom/protocol/dialogue.h mom/protocol/rota.c mom/protocol/rota.h \
	mom/protocol/runs.c mom/protocol/runs.h mom/protocol/server_clock.c \
	mom/protocol/server_clock.h mom/protocol/verdict.c mom/protocol/verdict.h \
	mom/spool/condition.c mom/spool/condition.h \
	mom/spool/settings.h mom/spool/site_script.c mom/spool/site_script.h mom/spool/spool.c \
	mom/spool/spool.h
nodist_mom_libnode_a_SOURCES = mom/spool/records_xdr.c
BUILT_SOURCES += mom/spool/records.h mom/spool/records_xdr.c
EXTRA_DIST += mom/spool/records.x

sbin_PROGRAMS += sbin/pbs_mom
sbin_pbs_mom_SOURCES = \
	mom/config.c mom/config.h mom/gpus.c mom/gpus.h mom/hardware.c mom/hardware.h mom/health.c \
	mom/health.h mom/keepers.c mom/keepers.h mom/main.c \
	mom/uplink.c mom/uplink.h mom/warnings.c mom/warnings.h
sbin_pbs_mom_LDADD = mom/libnode.a $(LDADD) $(HWLOC_LIBS)

pkglibexec_PROGRAMS = libexec/capstan/pbs_keeper libexec/capstan/pbs_launch
libexec_capstan_pbs_keeper_SOURCES = \
	mom/job/child.c mom/job/child.h mom/job/environment.c mom/job/environment.h mom/job/job.c \
	mom/job/job.h mom/job/launch.c mom/job/launch.h mom/job/meter.c mom/job/meter.h \
	mom/job/rights.c mom/job/rights.h mom/job/roomy_exec.h mom/job/sge_environment.c \
	mom/job/sge_environment.h mom/job/streams.c mom/job/streams.h mom/job/tmpdir.c \
	mom/job/tmpdir.h mom/job/trees.c mom/job/trees.h mom/job/user_path.c mom/job/user_path.h \
	mom/keeper/copiers.c mom/keeper/copiers.h mom/keeper/course.c mom/keeper/delivery.c \
	mom/keeper/delivery.h mom/keeper/errand.c mom/keeper/errand.h mom/keeper/footing.c \
	mom/keeper/hooks.c mom/keeper/hooks.h mom/keeper/keeper.h mom/keeper/lease.c \
	mom/keeper/ledger.c mom/keeper/ledger.h mom/keeper/limits.c mom/keeper/lookup.c \
	mom/keeper/main.c mom/keeper/mom_link.c mom/keeper/orders.c mom/keeper/pause.c \
	mom/keeper/processes.c mom/keeper/result.c mom/keeper/signalling.c mom/keeper/staging.c \
	mom/keeper/staging.h mom/keeper/succession.c mom/keeper/sweep.c mom/keeper/sweep.h \
	mom/keeper/switcher.c mom/keeper/switcher.h mom/keeper/transfer.c mom/keeper/transfer.h \
	mom/keeper/urgency.c mom/keeper/urgency.h mom/tasks/exchange.c mom/tasks/exchange.h \
	mom/tasks/feeds.c mom/tasks/forwarder.c mom/tasks/notices.c mom/tasks/services.c \
	mom/tasks/services.h mom/tasks/tasks.c mom/tasks/terminal.c
libexec_capstan_pbs_keeper_LDADD = mom/libnode.a $(LDADD)
libexec_capstan_pbs_launch_SOURCES = mom/launcher/main.c
libexec_capstan_pbs_launch_LDADD =
