# The core and the store are a library, which the unit tests link too.
noinst_LIBRARIES += server/libserver.a
server_libserver_a_SOURCES = \
	server/world/batch.c server/world/batch.h server/world/world.c server/world/world.h \
	server/sched/blocks.c server/sched/blocks.h server/sched/calendar.c server/sched/calendar.h \
	server/sched/consumers.c server/sched/consumers.h server/sched/level.c server/sched/matrix.c \
	server/sched/matrix.h server/sched/members.c server/sched/members.h \
	server/sched/meter.c server/sched/meter.h server/sched/pack.c \
	server/sched/pool.c server/sched/pool.h server/sched/priority.c server/sched/priority.h \
	server/sched/profile.c server/sched/profile.h server/sched/puzzle.h server/sched/resolver.c \
	server/sched/resolver.h server/sched/rotation.c server/sched/rotation.h \
	server/sched/need.c server/sched/need.h server/sched/prospects.c server/sched/prospects.h \
	server/sched/shape.c server/sched/shape.h \
	server/sched/seating.c server/sched/seating.h server/sched/shortage.c \
	server/sched/shortage.h server/sched/spread.c server/sched/timetable.c \
	server/sched/timetable.h server/sched/waitlist.c server/sched/waitlist.h \
	server/config/access.c server/config/access.h server/config/catalogue.c \
	server/config/catalogue.h server/config/changes.c server/config/changes.h \
	server/config/config.c server/config/config.h server/config/policy.c server/config/policy.h \
	server/config/slots.c server/config/slots.h server/nodes/agents.c server/nodes/agents.h \
	server/nodes/describe.c server/nodes/describe.h server/nodes/nodes.c server/nodes/nodes.h \
	server/nodes/nodes_file.c server/nodes/nodes_file.h server/nodes/portions.c \
	server/nodes/portions.h server/nodes/room.c server/nodes/room.h server/nodes/shares.c \
	server/nodes/shares.h server/jobs/admission.c server/jobs/admission.h server/jobs/alter.c \
	server/jobs/alter.h server/jobs/arrays.c server/jobs/arrays.h server/jobs/backfill.c \
	server/jobs/backfill.h server/jobs/bonds.c server/jobs/bonds.h server/jobs/by_hand.c \
	server/jobs/by_hand.h server/jobs/census.c server/jobs/census.h server/jobs/defaults.c \
	server/jobs/demands.c server/jobs/demands.h server/jobs/depends.c server/jobs/depends.h \
	server/jobs/directory.c server/jobs/directory.h \
	server/jobs/describe.c server/jobs/describe.h server/jobs/entry.c server/jobs/entry.h \
	server/jobs/external.c server/jobs/external.h server/jobs/gang.c server/jobs/gang.h \
	server/jobs/grants.c server/jobs/grants.h server/jobs/heads.c server/jobs/heads.h \
	server/jobs/jobs.c server/jobs/jobs.h server/jobs/limits.c server/jobs/limits.h \
	server/jobs/leases.c server/jobs/leases.h server/jobs/loading.c server/jobs/loading.h \
	server/jobs/moves.c server/jobs/moves.h server/jobs/notices.c server/jobs/notices.h \
	server/jobs/obstacles.c server/jobs/obstacles.h server/jobs/orders.c server/jobs/orders.h \
	server/jobs/outcomes.h server/jobs/pe_changes.c server/jobs/pe_changes.h \
	server/jobs/pe_entry.c server/jobs/pe_entry.h server/jobs/pe_range.c server/jobs/pe_range.h \
	server/jobs/pe_use.c server/jobs/pe_use.h server/jobs/placement.c server/jobs/placement.h \
	server/jobs/plan.c server/jobs/plan.h server/jobs/preemption.c server/jobs/preemption.h \
	server/jobs/principals.c server/jobs/principals.h server/jobs/quotas.c server/jobs/quotas.h \
	server/jobs/ranking.c server/jobs/ranking.h server/jobs/rehearsal.c server/jobs/rehearsal.h \
	server/jobs/reports.c server/jobs/reports.h server/jobs/reservations.c \
	server/jobs/reservations.h server/jobs/review.c server/jobs/review.h server/jobs/routing.c \
	server/jobs/routing.h server/jobs/runs.c server/jobs/runs.h server/jobs/schedule.c \
	server/jobs/schedule.h server/jobs/setbacks.c server/jobs/setbacks.h server/jobs/settle.c \
	server/jobs/settle.h server/jobs/sharing.c server/jobs/sharing.h server/jobs/states.c \
	server/jobs/states.h server/jobs/submit_tokens.c server/jobs/submit_tokens.h \
	server/jobs/supply.c server/jobs/supply.h server/jobs/task_bonds.c server/jobs/task_bonds.h \
	server/jobs/wishes.c server/jobs/wishes.h server/requests/agent.c server/requests/call.h \
	server/requests/dispatch.c server/requests/forecast.c server/requests/history.c \
	server/requests/history.h server/requests/job_control.c server/requests/job_status.c \
	server/requests/manage.c server/requests/openings.c server/requests/page.h \
	server/requests/query.c server/requests/query.h server/requests/relay.c \
	server/requests/relay.h server/requests/resources.c server/requests/resources.h \
	server/requests/run_control.c server/requests/server.c server/requests/server.h \
	server/requests/shutdown.c server/requests/status.c server/requests/targets.c \
	server/requests/targets.h server/requests/tokens.c server/requests/tokens.h \
	server/requests/wait.c server/requests/wait.h server/store/reserve.c server/store/reserve.h \
	server/store/store.c server/store/store.h server/store/writes.c server/store/writes.h \
	server/store/deadman.c server/store/deadman.h server/store/environment.c \
	server/store/environment.h server/store/guard.c server/store/guard.h server/store/making.c \
	server/store/pages.c server/store/pages.h server/store/seal.c server/store/seal.h \
	server/store/survey.c server/store/survey.h server/recovery/load.c server/recovery/load.h \
	server/recovery/tenure.c server/recovery/tenure.h \
	server/report/bell.c server/report/bell.h server/report/ledger.c server/report/ledger.h \
	server/report/histogram.c server/report/histogram.h server/report/measures.c \
	server/report/measures.h server/report/post.c server/report/post.h
server_libserver_a_SOURCES += \
	server/requests/changes.c server/requests/changes.h server/world/journal.c server/world/journal.h
nodist_server_libserver_a_SOURCES = server/world/record_xdr.c
BUILT_SOURCES += server/world/record.h server/world/record_xdr.c
EXTRA_DIST += server/world/record.x

sbin_PROGRAMS += sbin/pbs_server
sbin_pbs_server_SOURCES = \
	server/delivery.c server/delivery.h \
	server/driver.c server/driver.h server/main.c server/startup.c server/startup.h \
	server/net/handshake.c server/net/handshake.h server/net/identity.c server/net/identity.h \
	server/errands.c server/errands.h server/net/allowances.c server/net/allowances.h \
	server/net/capacity.c server/net/capacity.h server/net/door.c server/net/door.h \
	server/net/lines.h server/net/lookups.c server/net/lookups.h server/net/refusals.c \
	server/net/refusals.h \
	server/net/listen.c server/net/listen.h server/net/peers.c server/net/peers.h
sbin_pbs_server_LDADD = server/libserver.a $(LDADD) $(LMDB_LIBS)

sbin_PROGRAMS += sbin/pbs_backup
sbin_pbs_backup_SOURCES = \
	server/recovery/hindsight.c server/recovery/hindsight.h server/recovery/main.c \
	server/recovery/restore.c server/recovery/restore.h
sbin_pbs_backup_LDADD = server/libserver.a $(LDADD) $(LMDB_LIBS)

noinst_LIBRARIES += server/libsim.a
server_libsim_a_SOURCES = \
	server/sim/account_log.c server/sim/figures.c server/sim/figures.h server/sim/formats.h \
	server/sim/plot.c server/sim/plot.h server/sim/policies.c server/sim/policies.h \
	server/sim/replay.c server/sim/replay.h server/sim/report.c server/sim/report.h \
	server/sim/script.c server/sim/script.h server/sim/setup.c server/sim/setup.h \
	server/sim/submitter.c server/sim/submitter.h server/sim/swf.c server/sim/trace.c \
	server/sim/trace.h

bin_PROGRAMS += bin/pbs_sim
bin_pbs_sim_SOURCES = server/sim/main.c
bin_pbs_sim_LDADD = server/libsim.a server/libserver.a $(LDADD) $(JANSSON_LIBS) -lm
