# A target takes main() from this archive unless libFuzzer is linked in. See doc/fuzzing.md.
check_LIBRARIES = tests/fuzz/libtarget.a
tests_fuzz_libtarget_a_SOURCES = \
	tests/fuzz/cluster.c tests/fuzz/cluster.h tests/fuzz/replay.c tests/fuzz/target.c \
	tests/fuzz/target.h
fuzz_ldadd = tests/fuzz/libtarget.a server/libsim.a server/libserver.a mom/libnode.a $(LDADD) \
	$(LMDB_LIBS) $(JANSSON_LIBS) -lm

check_PROGRAMS += tests/fuzz/fuzz-config
tests_fuzz_fuzz_config_SOURCES = tests/fuzz/config.c tests/fuzz/nodes_file.c \
	tests/fuzz/nodes_file.h $(from_maui_parts) $(detection) \
	clients/admin/qconf/pe_file.c clients/user/qsub/site_config.c mom/config.c mom/warnings.c
tests_fuzz_fuzz_config_LDADD = $(fuzz_ldadd)

check_PROGRAMS += tests/fuzz/fuzz-directives
tests_fuzz_fuzz_directives_SOURCES = tests/fuzz/directives.c $(qsub_parts)
tests_fuzz_fuzz_directives_LDADD = $(fuzz_ldadd)

check_PROGRAMS += tests/fuzz/fuzz-frames
tests_fuzz_fuzz_frames_SOURCES = tests/fuzz/frames.c
tests_fuzz_fuzz_frames_LDADD = $(fuzz_ldadd)

check_PROGRAMS += tests/fuzz/fuzz-profiles
tests_fuzz_fuzz_profiles_SOURCES = tests/fuzz/profiles.c clients/admin/appreg/profile.c
tests_fuzz_fuzz_profiles_LDADD = $(fuzz_ldadd)

check_PROGRAMS += tests/fuzz/fuzz-qmgr
tests_fuzz_fuzz_qmgr_SOURCES = tests/fuzz/qmgr.c
tests_fuzz_fuzz_qmgr_LDADD = $(fuzz_ldadd)

check_PROGRAMS += tests/fuzz/fuzz-requests
tests_fuzz_fuzz_requests_SOURCES = tests/fuzz/requests.c tests/fuzz/request_mutator.c
tests_fuzz_fuzz_requests_LDADD = $(fuzz_ldadd)

check_PROGRAMS += tests/fuzz/fuzz-resources
tests_fuzz_fuzz_resources_SOURCES = tests/fuzz/resources.c
tests_fuzz_fuzz_resources_LDADD = $(fuzz_ldadd)

check_PROGRAMS += tests/fuzz/fuzz-traces
tests_fuzz_fuzz_traces_SOURCES = tests/fuzz/traces.c
tests_fuzz_fuzz_traces_LDADD = $(fuzz_ldadd)

EXTRA_DIST += $(addprefix tests/fuzz/,finds replay.t seeds words)
