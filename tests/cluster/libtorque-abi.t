The binary interface of libtorque is TORQUE's.

  $ . "$TESTDIR/../helpers.sh"
  $ library=$(pbs-config --libdir)/libtorque.so
  $ objdump -p $library | awk '/SONAME/ { print $2 }'
  libtorque.so.2
  $ ifl-probe layouts
  attrl 40: 0 8 16 24 32
  attropl 40: 32
  batch_status 32: 0 8 16 24
  tm_roots 32
  EQ 4, MERGE 11, MGR_CMD_UNSET 3, MGR_OBJ_NODE 3
  15001 15007 15018 15020 15036 15038
  rpp_fd -1, port 15004
  Unknown queue; No such file or directory; NULL

It exports its interface and nothing else. The variables are plain ones.

  $ nm -D --defined-only $library | awk '$2 == "T" { print $3 }' | LC_ALL=C sort | xargs | fold -s -w 96 | norm
  activereq addreq addreq_err allreq avail chk_file_sec closerm closerm_err configrm downrm
  flushreq fullresp get_svrport getreq getreq_err log_close log_err log_event log_ext log_init
  log_open log_record log_remove_old log_roll log_size openrm pbs_alterjob pbs_alterjob_async
  pbs_asyrunjob pbs_checkpointjob pbs_connect pbs_default pbs_deljob pbs_disconnect pbs_fbserver
  pbs_get_server_list pbs_geterrmsg pbs_gpumode pbs_holdjob pbs_locjob pbs_manager pbs_movejob
  pbs_msgjob pbs_orderjob pbs_query_max_connections pbs_rerunjob pbs_rescquery pbs_rescrelease
  pbs_rescreserve pbs_rlsjob pbs_runjob pbs_selectjob pbs_selstat pbs_sigjob pbs_sigjobasync
  pbs_stagein pbs_statfree pbs_statjob pbs_statnode pbs_statque pbs_statserver pbs_strerror
  pbs_submit pbs_terminate pbse_to_txt setup_env tm_adopt tm_alloc tm_atnode tm_create_event
  tm_dealloc tm_destroy_event tm_finalize tm_init tm_kill tm_nodeinfo tm_notify tm_obit tm_poll
  tm_publish tm_register tm_rescinfo tm_spawn tm_subscribe tm_taskinfo totpool usepool
  $ objdump -T $library | awk '/ DO / && !/UND/ && !/odr_asan/ { print $NF }' | LC_ALL=C sort | xargs
  chk_file_sec_stderr log_buffer log_event_mask msg_daemonname pbs_errno pbs_server rpp_fd

Each header stands alone, also in old C. None declares what Maui declares itself.

  $ for header in pbs_ifl.h pbs_error.h rm.h log.h tm.h; do
  >   printf '#include <%s>\nint x;\n' $header |
  >     cc -std=gnu89 -Wall -Wextra -Werror -fsyntax-only $(pbs-config --cflags) -x c -
  > done
  $ printf '#include <pbs_ifl.h>\n#include <pbs_error.h>\nchar get_svrport, openrm, addreq, closerm;\n' |
  >   cc -fsyntax-only $(pbs-config --cflags) -x c -

pkg-config knows it too.

  $ export PKG_CONFIG_PATH=$(pbs-config --libdir)/pkgconfig
  $ pkg-config --modversion torque; pbs-config --version
  6.1.3
  6.1.3
  $ pkg-config --libs-only-l torque | norm
  -ltorque

Each function has a man page.

  $ pages=$(pbs-config --prefix)/share/man/man3
  $ for name in $(nm -D --defined-only $library | awk '$2 == "T" && $3 !~ /^tm_/ { print $3 }'); do
  >   grep -qw $name $pages/* || echo $name
  > done
