// Both sides of the division are constants, which a compiler would fold without a word.
// launch: --global 64 --local 64 --arg out=zeros:64
// expect: division-by-zero
#define TILE 16
#define HALO 8

kernel void count_tiles(global int* out) {
    out[get_global_id(0)] = 64 / (TILE - 2 * HALO);  // <- division-by-zero
}
