// A class of C++ for OpenCL wraps local memory, and its user forgets the barrier.
// launch: --std CLC++2021 --global 64 --local 64 --arg data=iota:64
// expect: data-race
// allow: uninitialized-read
template <class T> struct Tile {
    local T* cells;
    explicit Tile(local T* memory) : cells(memory) {}
    local T& operator[](int index) const { return cells[index]; }
};

kernel void mirror(global int* data) {
    local int memory[64];
    const Tile<int> tile(memory);
    auto me = [] { return int(get_local_id(0)); };
    tile[me()] = max(data[me()], 3);  // <- data-race
    data[me()] = tile[63 - me()];  // <- data-race
}
