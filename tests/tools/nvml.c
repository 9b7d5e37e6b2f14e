/* Stands in for libnvidia-ml.so.1, with two GPUs. With NVML_IS_BROKEN set it does not start. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int nvmlInit_v2(void)
{
    return getenv("NVML_IS_BROKEN") ? 9 : 0;
}

int nvmlShutdown(void)
{
    return 0;
}

const char *nvmlErrorString(int code)
{
    return "Driver Not Loaded";
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = 2;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device)
{
    static char names[] = "ab";

    *device = &names[index];
    return 0;
}

int nvmlDeviceGetUUID(void *device, char *text, unsigned size)
{
    snprintf(text, size, "GPU-%c", *(char *)device);
    return 0;
}

int nvmlDeviceGetMinorNumber(void *device, unsigned *minor)
{
    *minor = *(char *)device == 'a';
    return 0;
}
