#pragma once

#include <stagesim/dsl/arrays.hpp>
#include <stagesim/dsl/images.hpp>
#include <stagesim/dsl/tensor_copies.hpp>
#include <stagesim/error.hpp>
#include <stagesim/kernel.hpp>
#include <stagesim/launch.hpp>

#include <string>

namespace stagesim::dsl {

/// The most instructions that a kernel may record, unless `record` is told otherwise.
inline constexpr std::uint64_t default_instruction_limit = 1'000'000;

namespace detail {

struct ParameterType {
    /// `generic` for a scalar parameter.
    Space space = Space::generic;
    Element element;
    std::optional<ImageShape> image{};
    Access access = Access::read_only;
    bool is_sampler = false;
};

template <class P>
struct ParameterOf {
    static_assert(never<P>, "stagesim: a kernel's parameter is a Global<T>, a Constant<T>, a Local<T>, an "
                            "image, a Sampler or, for a "
                            "number, a Value<T> such as Value<int> n.");
    static constexpr ParameterType type{};
};

template <class T>
struct ParameterOf<Value<T>> {
    static_assert(type_of<T>.is_number(), "stagesim: for a buffer parameter, write Global<T>.");
    static constexpr ParameterType type{Space::generic, element_of<T>()};
};

template <class T, Space space>
    requires(space != Space::private_memory)
struct ParameterOf<Array<T, space, 1>> {
    static constexpr ParameterType type{space, element_of<T>()};
};

template <ImageShape shape, Access access>
struct ParameterOf<Image<shape, access>> {
    static constexpr ParameterType type{Space::global, {}, shape, access};
};

template <>
struct ParameterOf<Sampler> {
    static constexpr ParameterType type{Space::generic, {}, {}, {}, true};
};

template <>
struct ParameterOf<TensorMap> {
    static constexpr ParameterType type{Space::generic, element_of<tensor_map_t>()};
};

/// A kernel's body, with its types erased.
struct Body {
    std::string_view name;
    /// The parameters' declarations, or just their names, with commas between them.
    std::string_view parameter_names;
    const ParameterType* parameter_types = nullptr;
    std::size_t parameter_count = 0;
    void (*run)(const void* function, const Handle* parameters) = nullptr;
    const void* function = nullptr;
    Where where;
};

Kernel record_body(const Body& body, std::uint64_t instruction_limit);
/// Adds a kernel to those that the stagesim command finds in this file.
void announce(const Body& body);

template <class Function>
struct Signature : Signature<decltype(&Function::operator())> {};

template <class Lambda, class... P>
struct Signature<void (Lambda::*)(P...) const> : Signature<void (*)(P...)> {};

template <class... P>
struct Signature<void (*)(P...)> {
    // The extra entry is for a kernel without parameters, since a C++ array cannot be empty.
    static constexpr ParameterType types[] = {ParameterOf<std::remove_cvref_t<P>>::type..., {}};

    template <class Function>
    static Body body(std::string_view name, std::string_view names, const Function& function, Where where) {
        const auto run = [](const void* erased, const Handle* parameters) {
            call(*static_cast<const Function*>(erased), parameters, std::index_sequence_for<P...>());
        };
        return {name, names, types, sizeof...(P), run, static_cast<const void*>(&function), where};
    }

private:
    template <class Function, std::size_t... position>
    static void call(const Function& function, [[maybe_unused]] const Handle* parameters,
                     std::index_sequence<position...>) {
        function(std::remove_cvref_t<P>(parameters[position])...);
    }
};

} // namespace detail

/// The object that STAGESIM_KERNEL defines. Converting it to a Kernel records the body.
template <class Function>
class Definition {
public:
    Definition(std::string_view name, std::string_view parameters, Function function,
               detail::Where where = detail::Where::current())
        : function_(function), body_(detail::Signature<Function>::body(name, parameters, function_, where)) {
        detail::announce(body_);
    }
    Definition(const Definition&) = delete;
    Definition& operator=(const Definition&) = delete;

    /// Throws an Error if the body misuses the language.
    Kernel record(std::uint64_t instruction_limit = default_instruction_limit) const {
        return detail::record_body(body_, instruction_limit);
    }
    operator Kernel() const { return record(); }

private:
    Function function_;
    detail::Body body_;
};

/// A kernel from a lambda, which may capture the host's values: `record("copy", "in, out", [&](...) {...})`.
template <class Function>
Kernel record(std::string_view name, std::string_view parameter_names, Function function,
              std::uint64_t instruction_limit = default_instruction_limit,
              detail::Where where = detail::Where::current()) {
    return detail::record_body(detail::Signature<Function>::body(name, parameter_names, function, where),
                               instruction_limit);
}

// These declarations may stand anywhere in a kernel's body. The command's flags override the defaults.

void default_launch(const Launch& launch, detail::Where where = detail::Where::current());
/// The argument is written as for `--arg`: "iota:4096", "0.5".
void default_argument(std::string_view parameter, std::string_view argument,
                      detail::Where where = detail::Where::current());
/// The host gives this `Global` array its contents, so an argument of its name is expected, as for a
/// parameter.
void host_sets(std::string_view variable, detail::Where where = detail::Where::current());
void default_device(std::string_view device, detail::Where where = detail::Where::current());
/// OpenCL's `reqd_work_group_size`: any other launch is refused.
void require_group_size(const Extent& size, detail::Where where = detail::Where::current());
/// CUDA's `__cluster_dims__`: the launch gets clusters of so many work-groups.
void require_cluster_size(const Extent& size, detail::Where where = detail::Where::current());
/// CUDA's `__launch_bounds__`: a launch with more work-items in a work-group is refused.
void limit_group_size(std::uint64_t items, detail::Where where = detail::Where::current());
/// The same, with a limit on the registers that lets a compute unit hold this many of the largest
/// work-groups.
void limit_group_size(std::uint64_t items, std::uint64_t resident_groups,
                      detail::Where where = detail::Where::current());
/// CUDA's `__maxnreg__`: the most registers of a work-item. What does not fit is spilled.
void limit_registers(std::uint64_t registers, detail::Where where = detail::Where::current());
/// OpenCL's `intel_reqd_sub_group_size`: the kernel gets wavefronts of this many lanes, or the device refuses
/// it.
void require_wavefront_size(unsigned lanes, detail::Where where = detail::Where::current());
/// Judges the kernel by CUDA's rules rather than OpenCL's.
void use_cuda_rules(detail::Where where = detail::Where::current());
/// C's `restrict`, for a buffer parameter.
void assume_restrict(std::string_view parameter, detail::Where where = detail::Where::current());

} // namespace stagesim::dsl

/// Defines a kernel, at namespace scope: `STAGESIM_KERNEL(name, Global<float> data, Value<int> n) { ... }`.
#define STAGESIM_KERNEL(name, ...)                                                                           \
    static void stagesim_body_of_##name(__VA_ARGS__);                                                        \
    static const ::stagesim::dsl::Definition name(#name, #__VA_ARGS__, &stagesim_body_of_##name);            \
    static void stagesim_body_of_##name(__VA_ARGS__)
