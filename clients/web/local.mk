bin_PROGRAMS += bin/pbs_web
bin_pbs_web_SOURCES = \
	$(gang_picture) $(job_trace) \
	clients/web/desk.c clients/web/desk.h clients/web/events.c clients/web/events.h \
	clients/web/feed.c clients/web/feed.h clients/web/files.h clients/web/forecaster.c \
	clients/web/forecaster.h clients/web/gang.c clients/web/jobs.c clients/web/listener.c \
	clients/web/listener.h clients/web/main.c clients/web/metrics.c clients/web/metrics.h \
	clients/web/nodes.c clients/web/reply.c clients/web/reply.h clients/web/reservations.c \
	clients/web/routes.c clients/web/routes.h clients/web/shares.c clients/web/summary.c \
	clients/web/view.c clients/web/view.h
nodist_bin_pbs_web_SOURCES = clients/web/files.c
# evhttp is shared, so that it gets the system's fixes. The rest of libevent must then be too.
bin_pbs_web_LDADD = clients/liblive.a clients/libpolicy.a clients/libcommon.a lib/libcapstan.a \
	$(TIRPC_LIBS) $(GLIB_LIBS) $(SODIUM_LIBS) $(MUNGE_LIBS) $(HTTP_LIBS) $(JANSSON_LIBS)

page_files = $(addprefix clients/web/page/, \
	api.js details.js dom.js format.js gang.js icon.svg index.html jobs.js main.js map.js parts.js \
	place.js shares.js style.css summary.js timeline.js)
clients/web/files.c: clients/web/embed $(page_files)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $^ > $@.new && mv $@.new $@
CLEANFILES += clients/web/files.c
EXTRA_DIST += clients/web/embed $(page_files) clients/web/eslintrc.json clients/web/tsconfig.json
