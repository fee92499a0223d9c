// Slow kernels, each of which -DMENDED cures by hand. A comment marks the line that advice should name.

__kernel void interleaved(__global const int* in, __global int* out) {
    __local int tile[1024];
    int t = get_local_id(0);
    __global const int* source = in + get_group_id(0) * 1024;
#pragma unroll 1
    for (int i = t; i < 1024; i += 256) {
#ifdef MENDED
        int a = source[i], b = source[i + 64], c = source[i + 128], d = source[i + 192];
        tile[i] = a, tile[i + 64] = b, tile[i + 128] = c, tile[i + 192] = d;
#else
        tile[i] = source[i];
        tile[i + 64] = source[i + 64]; // change
        tile[i + 128] = source[i + 128];
        tile[i + 192] = source[i + 192];
#endif
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[1023 - t];
}

__kernel void one_at_a_time(__global const int* in, __global int* out) {
    __local int tile[2048];
    int t = get_local_id(0);
    __global const int* source = in + get_group_id(0) * 2048 + t;
#pragma unroll 1
#ifdef MENDED
    for (int i = 0; i < 2048; i += 256) {
        int a = source[i], b = source[i + 64], c = source[i + 128], d = source[i + 192];
        tile[t + i] = a, tile[t + i + 64] = b, tile[t + i + 128] = c, tile[t + i + 192] = d;
    }
#else
    for (int i = 0; i < 2048; i += 64) {
        tile[t + i] = source[i]; // change
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[2047 - t];
}

#ifndef SHIFT
#define SHIFT 0
#endif

__kernel void vector_store(__global const int* in, __global int* out) {
    int i = get_global_id(0);
    int4 four = (int4)(i, i + 1, i + 2, i + 3);
#ifdef MENDED
    ((__global int4*)out)[i] = four;
#else
    vstore4(four, i, out + SHIFT); // change
#endif
}

__kernel void transpose(__global const int* in, __global int* out) {
#ifdef MENDED
    __local int tile[32][33];
#else
    __local int tile[32][32]; // change
#endif
    int x = get_local_id(0) % 32, y = get_local_id(0) / 32, corner = get_group_id(0) * 1024;
#pragma unroll
    for (int row = 0; row < 32; row += 8) {
        tile[y + row][x] = in[corner + (y + row) * 32 + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int row = 0; row < 32; row += 8) {
        out[corner + (y + row) * 32 + x] = tile[x][y + row];
    }
}

__kernel void flat_transpose(__global const int* in, __global int* out) {
#ifdef MENDED
#define AT(i) ((i) + (i) / 32)
    __local int tile[1056];
#else
#define AT(i) (i)
    __local int tile[1024]; // change
#endif
    uint x = get_local_id(0) % 32, y = get_local_id(0) / 32, corner = get_group_id(0) * 1024;
#pragma unroll
    for (int row = 0; row < 32; row += 8) {
        tile[AT((y + row) * 32 + x)] = in[corner + (y + row) * 32 + x];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int row = 0; row < 32; row += 8) {
        out[corner + (y + row) * 32 + x] = tile[AT(x * 32 + y + row)];
    }
}

__kernel void lone_loader(__global const int* in, __global int* out) {
    __local int tile[256];
    int t = get_local_id(0);
#ifdef MENDED
#pragma unroll 1
    for (int i = t; i < 256; i += 64) {
        tile[i] = in[get_group_id(0) * 256 + i];
    }
#else
    if (t == 0) {
        for (int i = 0; i < 256; ++i) {
            tile[i] = in[get_group_id(0) * 256 + i]; // change
        }
#ifdef KEEPS_FIRST
        out[get_global_size(0) + get_group_id(0)] = tile[0];
#endif
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[255 - t];
}

// The pointers run on from row to row.
__kernel void walking_loader(__global const int* in, __global int* out) {
    __local int tile[8 * 48];
    int t = get_local_id(0);
    __global const int* from = in + get_group_id(0) * 512;
    __local int* to = tile;
#ifdef MENDED
    for (int row = 0; row < 8; ++row, to += 48, from += 64) {
#pragma unroll 1
        for (int column = t; column < 48; column += 64) {
            to[column] = from[column];
        }
    }
#else
    if (t == 0) {
        for (int row = 0; row < 8; ++row, from += 16) {
            for (int column = 0; column < 48; ++column) {
                *to++ = *from++; // change
            }
        }
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[6 * t];
}

__kernel void early_wait(__global const int* in, __global int* out) {
    __local int tile[1024];
    event_t copied = async_work_group_copy(tile, in + get_group_id(0) * 1024, 1024, 0);
#ifndef MENDED
    wait_group_events(1, &copied); // change
#endif
    uint hash = get_local_id(0);
    for (int i = 0; i < 40; ++i) {
        hash = hash * hash + 12345;
    }
#ifdef MENDED
    wait_group_events(1, &copied);
#endif
    out[get_global_id(0)] = tile[hash % 1024];
}

__kernel void needless_barrier(__global const int* in, __global int* out) {
    uint hash = get_local_id(0);
    for (int i = 0; i < 64; ++i) {
        hash = hash * hash + 12345;
#ifndef MENDED
        barrier(CLK_LOCAL_MEM_FENCE); // change
#endif
    }
    out[get_global_id(0)] = hash;
}

__kernel void any_size(__global const int* in, __global int* out) {
#ifdef TIED
    out[get_global_id(0)] = in[get_global_id(0)] + get_local_id(0);
#else
    out[get_global_id(0)] = in[get_global_id(0)] + 1;
#endif
}

__kernel void scattered(__global const int* in, __global int* out) {
    out[get_global_id(0)] = in[get_global_id(0) * 32]; // change
}

__kernel void racy(__global const int* in, __global int* out) {
    __local int tile[32][32];
    tile[get_local_id(0) % 32][0] = in[get_global_id(0)];
    out[get_global_id(0)] = tile[get_local_id(0) % 32][0];
}
