// Lets ThreadSanitizer work with a Qt that was built without it. It is linked in only by the tsan preset.
#include <linux/sched.h>

// ThreadSanitizer's own.
int interceptedClone(int (*function)(void*), void* stack, int flags, void* argument, int* pidfd, void* tls,
                     int* childTid) __asm__("__interceptor_clone");

int cloneApart(int (*function)(void*), void* stack, int flags, void* argument, int* pidfd) __asm__("clone");

/// ThreadSanitizer takes every clone() for a fork, and aborts when Qt starts a process that shares its memory.
int cloneApart(int (*function)(void*), void* stack, int flags, void* argument, int* pidfd)
{
    return interceptedClone(function, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, pidfd, nullptr, nullptr);
}
