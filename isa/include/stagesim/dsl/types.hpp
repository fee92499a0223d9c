#pragma once

#include <cstdint>
#include <type_traits>

// The types that kernel values and array elements may have, beside C++'s own numbers and pointers. They have
// the device's layout, so a std::vector of them is a buffer.
namespace stagesim::dsl {

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;

struct half {
    std::uint16_t bits;
};

/// OpenCL's event type, which identifies work-group copies in flight.
struct event_t {
    std::uint64_t bits;
};

/// PTX's mbarrier object, an element of a local array.
struct mbarrier_t {
    std::uint64_t bits;
};

/// CUDA's `CUtensorMap`, which describes a tensor and the box that a copy moves.
struct alignas(64) tensor_map_t {
    std::uint64_t bits[16];
};

/// A vector of N components. As in OpenCL C, three components take as much memory as four.
template <class T, unsigned N>
struct alignas(sizeof(T) * (N == 3 ? 4 : N)) vec {
    T s[N];
};

#define STAGESIM_VECTORS_OF(T)                                                                               \
    using T##2 = vec<T, 2>;                                                                                  \
    using T##3 = vec<T, 3>;                                                                                  \
    using T##4 = vec<T, 4>;                                                                                  \
    using T##8 = vec<T, 8>;                                                                                  \
    using T##16 = vec<T, 16>;
STAGESIM_VECTORS_OF(char)
STAGESIM_VECTORS_OF(uchar)
STAGESIM_VECTORS_OF(short)
STAGESIM_VECTORS_OF(ushort)
STAGESIM_VECTORS_OF(int)
STAGESIM_VECTORS_OF(uint)
STAGESIM_VECTORS_OF(long)
STAGESIM_VECTORS_OF(ulong)
STAGESIM_VECTORS_OF(half)
STAGESIM_VECTORS_OF(float)
STAGESIM_VECTORS_OF(double)
#undef STAGESIM_VECTORS_OF

/// The memory that a barrier or a fence orders.
enum class Fence : std::uint8_t { none, local, global, all };
enum class Order : std::uint8_t { relaxed, acquire, release, acquire_release, sequentially_consistent };
enum class Scope : std::uint8_t { work_item, wavefront, work_group, cluster, device };
/// `standard` is toward zero for a conversion to an integer, and to nearest even otherwise.
enum class Rounding : std::uint8_t { standard, nearest_even, toward_zero, up, down };
enum class Space : std::uint8_t { generic, global, constant, local, private_memory };
/// `read_only` is CUDA's `__ldg`: it promises that the kernel never writes there.
enum class Cache : std::uint8_t { all_levels, bypass_l1, read_only };
/// How a reduction or a scan combines two values.
enum class Combine : std::uint8_t { add, multiply, minimum, maximum, bit_and, bit_or, bit_xor };

/// How a tensor core or a copy engine reads the bits of a number. The names are PTX's.
enum class Number : std::uint8_t {
    s4,
    u4,
    s8,
    u8,
    u16,
    s32,
    u32,
    s64,
    u64,
    e4m3,
    e5m2,
    f16,
    bf16,
    tf32,
    f32,
    f64
};

/// Sums += A times B, where A is m by k and B is k by n. A warp's products have n = 8, and a warpgroup's m
/// = 64.
struct MatrixProduct {
    std::uint16_t m = 16;
    std::uint16_t n = 8;
    std::uint16_t k = 16;
    Number a = Number::f16;
    Number b = a;
    Number sum = Number::f32;
    /// Integer sums stop at the ends of their range.
    bool saturates = false;
    /// These three are for warpgroups. In a transposed tile, neighbouring numbers lie along m or n.
    bool negates = false;
    bool transposes_a = false;
    bool transposes_b = false;
};

namespace detail {

/// Numbers come first, in the order of C's usual arithmetic conversions.
enum class Scalar : std::uint8_t {
    boolean,
    i8,
    u8,
    i16,
    u16,
    i32,
    u32,
    i64,
    u64,
    f16,
    f32,
    f64,
    pointer,
    event,
    mbarrier,
    structure,
};

struct Type {
    Scalar scalar = Scalar::i32;
    unsigned components = 1;

    constexpr bool is_integer() const { return scalar <= Scalar::u64; }
    constexpr bool is_number() const { return scalar <= Scalar::f64; }
    constexpr bool is_float() const { return is_number() && !is_integer(); }
    constexpr bool operator==(const Type&) const = default;
};

/// What a pointer points to.
struct Element {
    Type type;
    unsigned bytes = 0;
    unsigned alignment = 1;
    bool is_const = false;
    bool is_volatile = false;
};

template <class T>
struct Shape {
    using Component = T;
    static constexpr unsigned components = 1;
};

template <class T, unsigned N>
struct Shape<vec<T, N>> {
    using Component = T;
    static constexpr unsigned components = N;
};

template <class T>
using Component = typename Shape<std::remove_cv_t<T>>::Component;

template <class T>
inline constexpr unsigned components_of = Shape<std::remove_cv_t<T>>::components;

template <class T, unsigned N>
using VectorOf = std::conditional_t<N == 1, T, vec<T, N>>;

template <class T>
consteval Scalar integer_scalar() {
    // A plain char is signed in a kernel, whatever it is on the host.
    const bool is_signed = std::is_signed_v<T> || std::is_same_v<T, char>;
    switch (sizeof(T)) {
    case 1:
        return is_signed ? Scalar::i8 : Scalar::u8;
    case 2:
        return is_signed ? Scalar::i16 : Scalar::u16;
    case 4:
        return is_signed ? Scalar::i32 : Scalar::u32;
    default:
        return is_signed ? Scalar::i64 : Scalar::u64;
    }
}

template <class T>
consteval Scalar scalar_of() {
    if (std::is_same_v<T, bool>) {
        return Scalar::boolean;
    }
    if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
        return integer_scalar<T>();
    }
    if (std::is_floating_point_v<T>) {
        return std::is_same_v<T, float> ? Scalar::f32 : Scalar::f64;
    }
    if (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
        return Scalar::pointer;
    }
    if (std::is_same_v<T, half>) {
        return Scalar::f16;
    }
    if (std::is_same_v<T, event_t>) {
        return Scalar::event;
    }
    return std::is_same_v<T, mbarrier_t> ? Scalar::mbarrier : Scalar::structure;
}

template <class T>
inline constexpr Type type_of{scalar_of<Component<T>>(), components_of<T>};

template <class T>
consteval Element element_of() {
    static_assert(type_of<T>.scalar != Scalar::boolean,
                  "stagesim: memory cannot hold a bool. Use uchar or int.");
    return {type_of<T>, sizeof(T), alignof(T), std::is_const_v<T>, std::is_volatile_v<T>};
}

/// As in C, arithmetic on a scalar narrower than int is done in int.
template <class T>
using Promoted = std::conditional_t<(type_of<T>.scalar < Scalar::i32 && components_of<T> == 1), int, T>;

/// For a static_assert that fires only when the function holding it is used.
template <class...>
inline constexpr bool never = false;

} // namespace detail
} // namespace stagesim::dsl
