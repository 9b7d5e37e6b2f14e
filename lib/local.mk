noinst_LIBRARIES += lib/libcapstan.a
lib_libcapstan_a_SOURCES = \
	lib/base/account.c lib/base/account.h lib/base/cli.c lib/base/cli.h lib/base/daemon.c \
	lib/base/daemon.h lib/base/error.c lib/base/error.h lib/base/events.h lib/base/files.c \
	lib/base/files.h lib/base/hostname.c lib/base/hostname.h lib/base/log.c lib/base/log.h \
	lib/base/paths.c lib/base/paths.h lib/base/process.c lib/base/process.h lib/base/ranges.c \
	lib/base/ranges.h lib/base/say.c lib/base/say.h lib/base/signals.c lib/base/signals.h \
	lib/base/text.c lib/base/text.h lib/base/units.c lib/base/units.h lib/base/workers.c \
	lib/base/workers.h \
	lib/model/amounts.c lib/model/amounts.h lib/model/attribute.c lib/model/attribute.h \
	lib/model/attrs.c lib/model/attrs.h lib/model/job_attributes.c lib/model/job_id.c \
	lib/model/job_id.h lib/model/node_attributes.c lib/model/output_path.c \
	lib/model/output_path.h lib/model/queue_attributes.c lib/model/request.c \
	lib/model/request.h lib/model/resource_attributes.c lib/model/server_attributes.c \
	lib/model/value.c lib/model/value.h \
	lib/wire/channel.c lib/wire/channel.h lib/wire/codec.c lib/wire/codec.h \
	lib/wire/credential.c lib/wire/credential.h lib/wire/details.h lib/wire/link.c \
	lib/wire/link.h lib/wire/message.c lib/wire/message.h lib/wire/tcp.c lib/wire/tcp.h \
	lib/wire/xdr_attrs.c lib/wire/xdr_attrs.h \
	lib/client/address.c lib/client/address.h lib/client/client.c lib/client/client.h \
	lib/client/session.c lib/client/session.h
nodist_lib_libcapstan_a_SOURCES = lib/wire/protocol_xdr.c
BUILT_SOURCES += lib/wire/protocol.h lib/wire/protocol_xdr.c
EXTRA_DIST += lib/wire/protocol.x
