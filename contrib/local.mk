noinst_PROGRAMS += contrib/bench/seating
contrib_bench_seating_SOURCES = contrib/bench/seating.c
contrib_bench_seating_LDADD = server/libserver.a $(LDADD)
noinst_PROGRAMS += contrib/bench/fairness
contrib_bench_fairness_SOURCES = contrib/bench/fairness.c
contrib_bench_fairness_LDADD = server/libsim.a server/libserver.a $(LDADD)

EXTRA_DIST += contrib/build contrib/install-deps contrib/lint contrib/quickstart contrib/run-tests \
	contrib/fuzz contrib/run-clients contrib/soak contrib/scheduler/first_fit.c \
	$(addprefix contrib/bench/,barrier.c gang side-by-side slurm-run tasks traces yardstick)
