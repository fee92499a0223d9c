#pragma once

#include <stagesim/dsl/value.hpp>

namespace stagesim::dsl {

/// Pass this in place of an array's size to let the launch set the size, as for CUDA's `extern __shared__`.
inline constexpr struct SizedByLaunch {
} sized_by_launch;

/// Pass this after an array's size to promise an alignment other than 16 bytes, as `alignas` does.
struct Aligned {
    unsigned bytes;

    explicit Aligned(unsigned alignment) : bytes(alignment) {}
};

namespace detail {

template <class T, Space space, unsigned rank>
class Array;

/// An array of one dimension is a pointer to its first element. As a kernel's parameter, it is a buffer.
template <class T, Space space>
class Array<T, space, 1> : public Pointer<T> {
public:
    explicit Array(Handle handle) : Pointer<T>(handle) {}

    /// Declares a single element, which the kernel accesses as `*name`.
    explicit Array(std::string_view name, Where where = Where::current())
        : Array(declare_array({name, space, element_of<T>()}, where)) {}

    Array(std::string_view name, std::int64_t size, Where where = Where::current())
        : Array(declare_array({name, space, element_of<T>(), {size}}, where)) {}

    Array(std::string_view name, std::int64_t size, Aligned aligned, Where where = Where::current())
        : Array(declare_array({name, space, element_of<T>(), {size}, false, nullptr, aligned.bytes}, where)) {
    }

    Array(std::string_view name, SizedByLaunch, Where where = Where::current())
        requires(space == Space::local)
        : Array(declare_array({name, space, element_of<T>(), {}, true}, where)) {}

    /// Declares a global or constant array with initial contents: a std::vector, a std::array or a braced
    /// list.
    template <class Range>
        requires(space <= Space::constant && std::is_same_v<typename Range::value_type, std::remove_cv_t<T>>)
    Array(std::string_view name, const Range& contents, Where where = Where::current())
        : Array(declare(name, contents.data(), static_cast<std::int64_t>(contents.size()), where)) {}

    Array(std::string_view name, std::initializer_list<std::remove_cv_t<T>> contents,
          Where where = Where::current())
        requires(space <= Space::constant)
        : Array(declare(name, contents.begin(), static_cast<std::int64_t>(contents.size()), where)) {}

    Pointer<T> data() const { return *this; }

private:
    static Handle declare(std::string_view name, const void* contents, std::int64_t size, Where where) {
        return declare_array({name, space, element_of<T>(), {size}, false, contents}, where);
    }
};

/// Rows of an array of two or three dimensions.
template <class T, unsigned rank>
class Rows {
public:
    Rows(Handle first, std::int64_t rows, std::int64_t columns)
        : first_(first), rows_(rows), columns_(columns) {}

    auto operator[](const Index& index) const& { return row(index, false); }
    auto operator[](const Index& index) && { return row(index, true); }

    /// A pointer to the first element, for copies and for flat indices.
    Pointer<T> data() const {
        Handle copy = first_;
        copy.is_original = false;
        return Pointer<T>(copy);
    }

private:
    auto row(const Index& index, bool is_temporary) const {
        const Input first{first_, 0, type_of<T*>, is_temporary, false, index.where};
        constexpr std::int64_t element_bytes = sizeof(T);
        if constexpr (rank == 2) {
            return Pointer<T>(select_row(first, index, columns_, element_bytes));
        } else {
            return Rows<T, 2>(select_row(first, index, rows_, columns_ * element_bytes), rows_, columns_);
        }
    }

    Handle first_;
    std::int64_t rows_;
    std::int64_t columns_;
};

template <class T, Space space>
class Array<T, space, 2> : public Rows<T, 2> {
public:
    Array(std::string_view name, std::int64_t rows, std::int64_t columns, Where where = Where::current())
        : Rows<T, 2>(declare_array({name, space, element_of<T>(), {rows, columns}}, where), rows, columns) {}

    Array(std::string_view name, std::int64_t rows, std::int64_t columns, Aligned aligned,
          Where where = Where::current())
        : Rows<T, 2>(
              declare_array({name, space, element_of<T>(), {rows, columns}, false, nullptr, aligned.bytes},
                            where),
              rows, columns) {}
};

template <class T, Space space>
class Array<T, space, 3> : public Rows<T, 3> {
public:
    Array(std::string_view name, std::int64_t planes, std::int64_t rows, std::int64_t columns,
          Where where = Where::current())
        : Rows<T, 3>(declare_array({name, space, element_of<T>(), {planes, rows, columns}}, where), rows,
                     columns) {}

    Array(std::string_view name, std::int64_t planes, std::int64_t rows, std::int64_t columns,
          Aligned aligned, Where where = Where::current())
        : Rows<T, 3>(
              declare_array(
                  {name, space, element_of<T>(), {planes, rows, columns}, false, nullptr, aligned.bytes},
                  where),
              rows, columns) {}
};

/// The element type of vloadN and vstoreN: N consecutive scalars that need only a scalar's alignment.
template <class T, unsigned N>
consteval Element run_of() {
    static_assert(components_of<T> == 1,
                  "stagesim: vload and vstore take a pointer to scalars. For an aligned "
                  "vector access, index the vector pointer itself.");
    return {{type_of<T>.scalar, N}, N * sizeof(T), alignof(T), std::is_const_v<T>, std::is_volatile_v<T>};
}

template <class P>
consteval void require_writable() {
    static_assert(!std::is_const_v<Pointee<P>>,
                  "stagesim: this buffer is const, so the kernel cannot store to it. Declare it as "
                  "Global<float> rather than Global<const float> or Constant<float>.");
}

/// The type of the values that a pointer loads and stores.
template <class P>
using Stored = std::remove_cv_t<Pointee<P>>;

} // namespace detail

template <class T>
using Global = detail::Array<T, Space::global, 1>;
template <class T>
using Constant = detail::Array<const T, Space::constant, 1>;
/// `Local<float, 2> tile("tile", 16, 17)` is one array for each work-group.
template <class T, unsigned rank = 1>
using Local = detail::Array<T, Space::local, rank>;
template <class T, unsigned rank = 1>
using Private = detail::Array<T, Space::private_memory, rank>;

/// `(float4*)p`. Accesses through the result must be aligned for T. It also takes an address as an integer.
template <class T, detail::KernelValue P>
auto pointer_cast(P&& pointer, detail::Where where = detail::Where::current()) {
    using Result = Pointer<std::conditional_t<std::is_const_v<detail::Pointee<P>>, const T, T>>;
    return Result(detail::convert(detail::input(std::forward<P>(pointer), detail::type_of<T*>, where)));
}

/// Reads `*pointer`, with a choice of the caches that the load goes through.
template <detail::PointerValue P>
auto load(P&& pointer, Cache cache, detail::Where where = detail::Where::current()) {
    const detail::Input address = detail::input(std::forward<P>(pointer), where);
    return Value<detail::Stored<P>>(
        detail::dereference(address, detail::element_of<detail::Pointee<P>>(), cache));
}

/// Loads the N scalars at `pointer + offset * N`. The address needs only a scalar's alignment.
template <unsigned N, detail::PointerValue P>
auto vload(const detail::Index& offset, P&& pointer, detail::Where where = detail::Where::current()) {
    const detail::Input address = detail::input(std::forward<P>(pointer), where);
    return Value<vec<detail::Stored<P>, N>>(
        detail::load_vector(offset, address, detail::run_of<detail::Pointee<P>, N>()));
}

template <unsigned N, detail::PointerValue P>
void vstore(const detail::As<vec<detail::Stored<P>, N>>& value, const detail::Index& offset, P&& pointer,
            detail::Where where = detail::Where::current()) {
    detail::require_writable<P>();
    const detail::Input address = detail::input(std::forward<P>(pointer), where);
    detail::store_vector(value, offset, address, detail::run_of<detail::Pointee<P>, N>());
}

#define STAGESIM_DEFINE(N)                                                                                   \
    template <detail::PointerValue P>                                                                        \
    auto vload##N(const detail::Index& offset, P&& pointer,                                                  \
                  detail::Where where = detail::Where::current()) {                                          \
        return vload<N>(offset, std::forward<P>(pointer), where);                                            \
    }                                                                                                        \
    template <detail::PointerValue P>                                                                        \
    void vstore##N(const detail::As<vec<detail::Stored<P>, (N)>>& value, const detail::Index& offset,        \
                   P&& pointer, detail::Where where = detail::Where::current()) {                            \
        vstore<N>(value, offset, std::forward<P>(pointer), where);                                           \
    }
STAGESIM_DEFINE(2)
STAGESIM_DEFINE(3)
STAGESIM_DEFINE(4)
STAGESIM_DEFINE(8)
STAGESIM_DEFINE(16)
#undef STAGESIM_DEFINE

/// Whether the pointer's array lies in the given address space.
template <detail::PointerValue P>
Value<bool> points_into(Space space, P&& pointer, detail::Where where = detail::Where::current()) {
    const detail::Input address = detail::input(std::forward<P>(pointer), where);
    return Value<bool>(detail::emit("in_space", detail::type_of<bool>, {address}, where, {.space = space}));
}

} // namespace stagesim::dsl
