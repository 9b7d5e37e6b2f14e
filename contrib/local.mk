noinst_PROGRAMS += contrib/bench/seating
contrib_bench_seating_SOURCES = contrib/bench/seating.c
contrib_bench_seating_LDADD = server/libserver.a $(LDADD)
noinst_PROGRAMS += contrib/bench/fairness
contrib_bench_fairness_SOURCES = contrib/bench/fairness.c
contrib_bench_fairness_LDADD = server/libsim.a server/libserver.a $(LDADD)
noinst_PROGRAMS += contrib/bench/load/load-generator
contrib_bench_load_load_generator_SOURCES = \
	contrib/bench/load/keepers.c contrib/bench/load/keepers.h contrib/bench/load/main.c \
	contrib/bench/load/moms.c contrib/bench/load/moms.h contrib/bench/load/prober.c \
	contrib/bench/load/prober.h contrib/bench/load/users.c contrib/bench/load/users.h \
	contrib/bench/load/workload.c contrib/bench/load/workload.h
contrib_bench_load_load_generator_LDADD = mom/libnode.a $(LDADD)
EXTRA_DIST += contrib/bench/scale contrib/bench/scale_rig.py
EXTRA_DIST += contrib/bench/side_by_side_report.py
EXTRA_DIST += contrib/bench/web

EXTRA_DIST += contrib/build contrib/install-deps contrib/lint contrib/quickstart contrib/run-tests \
	contrib/fuzz contrib/run-clients contrib/soak contrib/scheduler/first_fit.c \
	$(addprefix contrib/bench/,barrier.c gang side-by-side slurm-run tasks traces yardstick)

# The packages are made from the tarball, into deb/.
EXTRA_DIST += contrib/debian contrib/make-deb
deb: dist
	$(top_srcdir)/contrib/make-deb $(distdir).tar.gz deb
.PHONY: deb
