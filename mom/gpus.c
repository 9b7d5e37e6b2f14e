#include "mom/gpus.h"

#include <dlfcn.h>
#include <unistd.h>

#include "lib/base/ranges.h"

#define NVML_UUID_SIZE 96

/* The calls that are used, as NVML's reference declares them. Each returns 0 for success. */
struct nvml {
    int (*init)(void);
    int (*shut_down)(void);
    const char *(*describe)(int code);
    int (*count)(unsigned *count);
    int (*find)(unsigned index, void **device);
    int (*uuid)(void *device, char *text, unsigned size);
    int (*minor)(void *device, unsigned *minor);
};

static bool bind_calls(void *library, struct nvml *nvml)
{
    return (nvml->init = dlsym(library, "nvmlInit_v2"))
        && (nvml->shut_down = dlsym(library, "nvmlShutdown"))
        && (nvml->count = dlsym(library, "nvmlDeviceGetCount_v2"))
        && (nvml->find = dlsym(library, "nvmlDeviceGetHandleByIndex_v2"));
}

static void add_gpu(GArray *all, char *name, char *device)
{
    g_array_append_vals(all, &(struct gpu){name, device}, 1);
}

static char *device_with_minor(unsigned minor)
{
    return g_strdup_printf("/dev/nvidia%u", minor);
}

/* CUDA numbers the GPUs that a process can open, in an order of its own. A UUID is right anyway. */
static void add_from_nvml(const struct nvml *nvml, unsigned index, GArray *all, Warnings *warnings)
{
    char uuid[NVML_UUID_SIZE];
    unsigned minor;
    void *device;
    int code = nvml->find(index, &device);

    if (code) {
        warnings_add(warnings, "GPU %u is left out: NVML gives error %d for it", index, code);
        return;
    }
    add_gpu(all,
            nvml->uuid && nvml->uuid(device, uuid, sizeof uuid) == 0 ? g_strndup(uuid, sizeof uuid)
                                                                     : g_strdup_printf("%u", index),
            nvml->minor && nvml->minor(device, &minor) == 0 ? device_with_minor(minor) : NULL);
}

static void ask_nvml(GArray *all, Warnings *warnings)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW | RTLD_LOCAL);
    struct nvml nvml = {0};
    unsigned count = 0;

    if (!library)
        return;
    nvml.describe = dlsym(library, "nvmlErrorString");
    nvml.uuid = dlsym(library, "nvmlDeviceGetUUID");
    nvml.minor = dlsym(library, "nvmlDeviceGetMinorNumber");

    int code = bind_calls(library, &nvml) ? nvml.init() : -1;

    if (code) {
        warnings_add(warnings, "no GPUs are found, because NVML does not start: %s",
                     code > 0 && nvml.describe ? nvml.describe(code) : "it is too old, or broken");
        return;
    }
    nvml.count(&count);
    for (unsigned index = 0; index < count; index++)
        add_from_nvml(&nvml, index, all, warnings);
    nvml.shut_down();
}

static void clear_gpu(void *data)
{
    g_free(((struct gpu *)data)->name);
    g_free(((struct gpu *)data)->device);
}

void gpus_find(const struct mom_config *config, struct gpus *gpus)
{
    *gpus = (struct gpus){g_array_new(FALSE, FALSE, sizeof(struct gpu)),
                          (guint)attrs_get_number(&config->settings, SETTING_FIRST_GPU, 0)};
    g_array_set_clear_func(gpus->all, clear_gpu);
    if (!config->gpu_devices)
        ask_nvml(gpus->all, config->warnings);
    for (guint i = 0; config->gpu_devices && config->gpu_devices[i]; i++)
        add_gpu(gpus->all, NULL, g_strdup(config->gpu_devices[i]));

    bool only_files = !gpus->all->len;

    /* A site that gives only a count still has its GPUs kept apart, by their usual files. */
    while (only_files) {
        g_autofree char *device = device_with_minor(gpus->all->len);

        if (access(device, F_OK) < 0)
            break;
        add_gpu(gpus->all, NULL, g_steal_pointer(&device));
    }
    gpus->reported = only_files ? 0 : gpus->all->len - MIN(gpus->first, gpus->all->len);
}

void gpus_clear(struct gpus *gpus)
{
    g_clear_pointer(&gpus->all, g_array_unref);
}

/* An index past those that were found is one that the administrator has only counted. */
void gpus_allot(const struct gpus *gpus, const GArray *indices, struct attrs *settings)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree bool *own = g_new0(bool, gpus->all->len + 1);
    bool deniable = true;

    for (guint i = 0; i < indices->len; i++) {
        guint place = MIN(gpus->first + ranges_at(indices, i), gpus->all->len);
        bool found = place < gpus->all->len;
        const char *name = found ? g_array_index(gpus->all, struct gpu, place).name : NULL;
        g_autofree char *number = g_strdup_printf("%u", found ? place : ranges_at(indices, i));

        own[place] = true;
        deniable &= found;
        g_string_append_printf(names, "%s%s", i ? "," : "", name ? name : number);
    }
    for (guint place = 0; place < gpus->all->len; place++) {
        const char *device = g_array_index(gpus->all, struct gpu, place).device;

        deniable &= device && access(device, F_OK) == 0;
        if (device && !own[place])
            attrs_append(settings, SETTING_DENIED_DEVICE, device);
    }
    attrs_set(settings, SETTING_GPUS, names->str);
    attrs_set(settings, SETTING_GPUS_DENIABLE, deniable ? "True" : NULL);
}
