#pragma once

constexpr int block_size = 64;

/// Adds the values to the total. Both are in managed memory.
void sum(const int* values, int n, int* total);
