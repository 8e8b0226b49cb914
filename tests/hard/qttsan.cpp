// Lets ThreadSanitizer work with a Qt that was built without it. It is linked in only by the tsan preset.
#include <QFutureInterface>
#include <QThreadPool>

#include <linux/sched.h>

// ThreadSanitizer's own.
void acquire(const void* address) __asm__("__tsan_acquire");
void release(const void* address) __asm__("__tsan_release");
int interceptedClone(int (*function)(void*), void* stack, int flags, void* argument, int* pidfd, void* tls,
                     int* childTid) __asm__("__interceptor_clone");

// The linker's --wrap sends our calls of these two of Qt's functions here.
void realStart(QThreadPool* pool, QRunnable* task, int priority) __asm__("__real_" MPILENS_POOL_START);
void seenStart(QThreadPool* pool, QRunnable* task, int priority) __asm__("__wrap_" MPILENS_POOL_START);
bool realDeref(const QFutureInterfaceBase* future) __asm__("__real_" MPILENS_FUTURE_DEREF);
bool seenDeref(const QFutureInterfaceBase* future) __asm__("__wrap_" MPILENS_FUTURE_DEREF);

int cloneApart(int (*function)(void*), void* stack, int flags, void* argument, int* pidfd) __asm__("clone");

/// A task sees all that was done before it was handed to the pool.
void seenStart(QThreadPool* pool, QRunnable* task, int priority)
{
    QRunnable* outer = QRunnable::create([task] {
        acquire(task);
        task->run();
        delete task;
    });
    release(task);
    realStart(pool, outer, priority);
}

/// The last holder of a future sees all that the others did.
bool seenDeref(const QFutureInterfaceBase* future)
{
    const void* shared = &future->mutex();
    release(shared);
    const bool held = realDeref(future);
    if (!held)
        acquire(shared);
    return held;
}

/// ThreadSanitizer takes every clone() for a fork, and aborts when Qt starts a process that shares its memory.
int cloneApart(int (*function)(void*), void* stack, int flags, void* argument, int* pidfd)
{
    return interceptedClone(function, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, pidfd, nullptr, nullptr);
}
