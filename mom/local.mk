noinst_LIBRARIES += mom/libspool.a
mom_libspool_a_SOURCES = mom/spool/spool.c mom/spool/spool.h
nodist_mom_libspool_a_SOURCES = mom/spool/records_xdr.c
BUILT_SOURCES += mom/spool/records.h mom/spool/records_xdr.c
EXTRA_DIST += mom/spool/records.x

sbin_PROGRAMS += sbin/pbs_mom
sbin_pbs_mom_SOURCES = \
	mom/config.c mom/config.h mom/hardware.c mom/hardware.h mom/main.c mom/runs.c mom/runs.h \
	mom/uplink.c mom/uplink.h
sbin_pbs_mom_LDADD = mom/libspool.a $(LDADD) $(HWLOC_LIBS)

pkglibexec_PROGRAMS = libexec/capstan/pbs_keeper libexec/capstan/pbs_launch
libexec_capstan_pbs_keeper_SOURCES = \
	mom/keeper/delivery.c mom/keeper/delivery.h mom/keeper/environment.c \
	mom/keeper/environment.h mom/keeper/job.c mom/keeper/job.h mom/keeper/keeper.h \
	mom/keeper/launch.c mom/keeper/launch.h mom/keeper/main.c mom/keeper/mom_link.c \
	mom/keeper/recover.c mom/keeper/streams.c mom/keeper/streams.h mom/keeper/supervise.c \
	mom/keeper/usage.c mom/keeper/usage.h
libexec_capstan_pbs_keeper_LDADD = mom/libspool.a $(LDADD)
libexec_capstan_pbs_launch_SOURCES = mom/keeper/launcher.c
libexec_capstan_pbs_launch_LDADD =
