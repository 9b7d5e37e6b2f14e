noinst_LIBRARIES += lib/libcapstan.a
lib_libcapstan_a_SOURCES = \
	lib/base/account.c lib/base/account.h lib/base/cgroups.c lib/base/cgroups.h lib/base/cli.c \
	lib/base/cli.h lib/base/daemon.c lib/base/daemon.h lib/base/error.c lib/base/error.h \
	lib/base/events.h lib/base/files.c lib/base/files.h lib/base/hostname.c lib/base/hostname.h \
	lib/base/log.c lib/base/log.h lib/base/pasted.c lib/base/pasted.h lib/base/paths.c \
	lib/base/paths.h lib/base/pbs_error.h lib/base/process.c lib/base/process.h \
	lib/base/ranges.c lib/base/ranges.h lib/base/say.c lib/base/say.h lib/base/signals.c \
	lib/base/signals.h lib/base/text.c lib/base/text.h lib/base/units.c lib/base/units.h \
	lib/base/workers.c lib/base/workers.h lib/model/accounting.c lib/model/accounting.h \
	lib/model/amounts.c lib/model/amounts.h lib/model/attribute.c lib/model/attribute.h \
	lib/model/attrs.c lib/model/attrs.h lib/model/cpu_groups.c lib/model/cpu_groups.h \
	lib/model/depend.c lib/model/depend.h lib/model/entity_limits.c lib/model/entity_limits.h \
	lib/model/extensions.c lib/model/extensions.h lib/model/fault.c lib/model/fault.h \
	lib/model/indices.c lib/model/indices.h lib/model/node_status.c lib/model/node_status.h \
	lib/model/job_attributes.c lib/model/job_id.c lib/model/job_id.h lib/model/layout.c \
	lib/model/layout.h lib/model/node_attributes.c lib/model/output_path.c \
	lib/model/output_path.h lib/model/pe.c lib/model/pe.h \
	lib/model/policy.c lib/model/policy.h lib/model/policy_attributes.c \
	lib/model/pro_attributes.c lib/model/queue_attributes.c lib/model/request.c \
	lib/model/request.h lib/model/request_job.c lib/model/request_nodes.c \
	lib/model/request_parts.h lib/model/resource_attributes.c lib/model/rows.h \
	lib/model/select.c lib/model/select.h lib/model/server_attributes.c lib/model/slots.c \
	lib/model/slots.h lib/model/staging.c lib/model/staging.h lib/model/turns.c \
	lib/model/turns.h lib/model/usage.c lib/model/usage.h lib/model/value.c lib/model/value.h \
	lib/wire/blocking.c lib/wire/blocking.h lib/wire/channel.c lib/wire/channel.h \
	lib/wire/codec.c lib/wire/codec.h lib/wire/credential.c lib/wire/credential.h \
	lib/wire/details.h lib/wire/link.c lib/wire/link.h lib/wire/message.c lib/wire/message.h \
	lib/wire/tcp.c lib/wire/tcp.h lib/wire/xdr_attrs.c lib/wire/xdr_attrs.h lib/relay/conduit.c \
	lib/relay/conduit.h lib/relay/flow.c lib/relay/flow.h lib/relay/inside.c lib/relay/inside.h \
	lib/relay/purposes.h lib/client/address.c lib/client/address.h lib/client/client.c \
	lib/client/client.h lib/client/conditions.c lib/client/conditions.h lib/client/servers.c \
	lib/client/servers.h lib/client/session.c lib/client/session.h lib/client/values.c \
	lib/client/values.h
lib_libcapstan_a_SOURCES += \
	lib/qmgr/lexer.c lib/qmgr/lexer.h lib/qmgr/statement.c lib/qmgr/statement.h
lib_libcapstan_a_SOURCES += \
	lib/base/turn.h lib/client/pipeline.c lib/client/pipeline.h lib/wire/link_input.c \
	lib/wire/link_parts.h lib/wire/credential_local.c lib/wire/message_tables.c
lib_libcapstan_a_SOURCES += lib/client/changes.c lib/client/changes.h
# libtorque takes what it needs of it.
lib_libcapstan_a_CFLAGS = $(AM_CFLAGS) -fPIC
nodist_lib_libcapstan_a_SOURCES = lib/wire/protocol_xdr.c
BUILT_SOURCES += lib/wire/protocol.h lib/wire/protocol_xdr.c
EXTRA_DIST += lib/wire/protocol.x

lib_LTLIBRARIES = lib/libtorque.la
lib_libtorque_la_SOURCES = \
	lib/torque/connection.c lib/torque/connection.h lib/torque/control.c lib/torque/defaults.c \
	lib/torque/lists.c lib/torque/lists.h lib/torque/log.c lib/torque/manager.c \
	lib/torque/pool.c lib/torque/precautions.c lib/torque/requests.c lib/torque/requests.h \
	lib/torque/rm.c lib/torque/status.c lib/torque/submit.c lib/torque/tm.c lib/torque/wishes.c \
	lib/torque/wishes.h
lib_libtorque_la_LDFLAGS = $(AM_LDFLAGS) -version-info 2:0:0 -no-undefined \
	-Wl,--version-script=$(top_srcdir)/lib/torque/exports.map
lib_libtorque_la_LIBADD = -Llib -lcapstan $(SHARED_LIBS)
EXTRA_lib_libtorque_la_DEPENDENCIES = lib/libcapstan.a lib/torque/exports.map
include_HEADERS = \
	lib/base/pbs_error.h lib/torque/log.h lib/torque/pbs_ifl.h lib/torque/pbs_names.h \
	lib/torque/rm.h lib/torque/tm.h lib/torque/tm_.h
EXTRA_DIST += lib/torque/exports.map lib/torque/pbs-config.in lib/torque/torque.pc.in

# Its .la file would name an archive that is not installed.
install-exec-hook:
	rm -f '$(DESTDIR)$(libdir)/libtorque.la'
uninstall-hook:
	rm -f '$(DESTDIR)$(libdir)'/libtorque.so*

fill_in_folders = sed -e 's|@prefix[@]|$(prefix)|; s|@libdir[@]|$(libdir)|' \
	-e 's|@includedir[@]|$(includedir)|'
nodist_bin_SCRIPTS = bin/pbs-config
pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = lib/torque.pc
CLEANFILES += bin/pbs-config lib/torque.pc
bin/pbs-config: lib/torque/pbs-config.in Makefile
	$(AM_V_GEN)$(MKDIR_P) bin && $(fill_in_folders) $< > $@.new && chmod +x $@.new && mv $@.new $@
lib/torque.pc: lib/torque/torque.pc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) lib && $(fill_in_folders) $< > $@.new && mv $@.new $@
