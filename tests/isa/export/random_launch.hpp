#pragma once

inline constexpr int random_group_items = 16;
inline constexpr int random_items = 3 * random_group_items;
/// Every buffer has so many 32-bit words for each work-item.
inline constexpr int random_words_per_item = 8;
inline constexpr const char* random_buffers[] = {"in", "out", "real_out", "counters"};
