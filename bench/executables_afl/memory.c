/* The sandbox has no System V shared memory, so AFL++ gets files in memory under those names. */
#define _GNU_SOURCE
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

int shmget(key_t key, size_t size, int flags)
{
    int file = memfd_create("map", 0);
    return ftruncate(file, size) ? -1 : file;
}

void *shmat(int file, const void *address, int flags)
{
    return mmap((void *)address, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

int shmctl(int file, int command, struct shmid_ds *status) { return 0; }
