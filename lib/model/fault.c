#include "lib/model/fault.h"

#include "lib/base/error.h"

bool malformed(char **fault, const char *format, ...)
{
    if (fault)
        *fault = FORMAT_ARGUMENTS(format);
    return false;
}
