/* The names in a spooled run's settings, besides those of mom/confine/cell.h. */
#pragma once

#define SETTING_NODE "node"
#define SETTING_SPOOL "spool"
#define SETTING_UNDELIVERED "undelivered"
#define SETTING_HOOKS "hooks" /* the folder of the site's */
/* Once for each $usecp line, as "HOST:/FROM /TO". */
#define SETTING_USECP "usecp"
/* Where a job's $TMPDIR is made if the site has no $tmpdir. */
#define SETTING_HOST_TMPDIR "host_tmpdir"
/* VARIABLE after a dot, for each that a job gets unless it has its own. */
#define SETTING_ENVIRONMENT "environment"

/* These have the names of their keys in mom_priv/config. A switch is True or False. */
#define SETTING_CGROUP_ROOT "cgroup_root"
#define SETTING_CHECK_POLL_TIME "check_poll_time"
#define SETTING_CHECK_SCRIPT "node_check_script"
#define SETTING_IGNORE_CPUT "igncput"
#define SETTING_IGNORE_MEM "ignmem"
#define SETTING_IGNORE_VMEM "ignvmem"
#define SETTING_IGNORE_WALLTIME "ignwalltime"
#define SETTING_JOB_STARTER "job_starter"
#define SETTING_LOGIN_BATCH "source_login_batch"
#define SETTING_LOGIN_INTERACTIVE "source_login_interactive"
#define SETTING_OUTPUT_UMASK "job_output_file_umask"
#define SETTING_PROLOGUE_ALARM "prologalarm"
#define SETTING_RCP "rcpcmd"
#define SETTING_SPOOL_IN_PLACE "spool_as_final_name"
#define SETTING_TMPDIR "tmpdir"
/* From $node_check_interval. */
#define SETTING_CHECK_AT_START "check_at_start"

#define DEFAULT_PROLOGUE_ALARM_S 300

/* What the mom has allotted to this run: CPUs and memory nodes as the kernel numbers them, what
 * CUDA_VISIBLE_DEVICES is to say, and once for each the device file of a GPU that is not its own.
 */
#define SETTING_CPUS "cpus"
#define SETTING_MEMORY_NODES "memory_nodes"
#define SETTING_GPUS "gpus"
#define SETTING_DENIED_DEVICE "denied_device"
/* The node's GPUs all have device files, so a job that is denied the others finds its own first. */
#define SETTING_GPUS_DENIABLE "gpus_deniable"
