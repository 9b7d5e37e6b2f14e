/* Output_Path and Error_Path: [HOST:]/path. */
#pragma once

/* The path, without its host. */
const char *output_path_file(const char *output_path);
/* The host, or NULL if it names none. */
char *output_path_host(const char *output_path);
/* NAME.oNUMBER or NAME.eNUMBER, for the stream 'o' or 'e'. Never more than one path component. */
char *output_default_name(const char *job_name, const char *job_id, char stream);
