#include "tools/support/dsl_files/misuse.hpp"

#include <algorithm>
#include <sstream>
#include <vector>

namespace stagesim::tools::dsl_files {
namespace {

struct Remedy {
    /// Parts of GCC's error, in their order. Its quotation marks depend on the locale.
    std::vector<std::string_view> parts;
    std::string_view advice;
};

bool has_in_order(std::string_view text, const std::vector<std::string_view>& parts) {
    std::size_t position = 0;
    return std::ranges::all_of(parts, [&](std::string_view part) {
        position = text.find(part, position);
        return position != std::string_view::npos;
    });
}

/// What OpenCL C and CUDA call it, and what the DSL does.
constexpr std::pair<std::string_view, std::string_view> spellings[] = {
    {"get_global_id", "global_id(0)"},
    {"get_local_id", "local_id(0)"},
    {"get_group_id", "group_id(0)"},
    {"get_global_size", "global_size(0)"},
    {"get_local_size", "local_size(0)"},
    {"get_num_groups", "group_count(0)"},
    {"threadIdx", "local_id(0)"},
    {"blockIdx", "group_id(0)"},
    {"blockDim", "local_size(0)"},
    {"gridDim", "group_count(0)"},
    {"__syncthreads", "barrier()"},
    {"__syncwarp", "wavefront_barrier()"},
    {"_MEM_FENCE", "barrier() or barrier(Fence::local)"},
    {"__shared__", R"(Local<float> tile("tile", 64))"},
    {"__local", R"(Local<float> tile("tile", 64))"},
    {"__global", "STAGESIM_KERNEL(name, Global<float> data)"},
    {"__kernel", "STAGESIM_KERNEL(name, Global<float> data)"},
    {"atomicAdd", "atomic_add(&a[i], 1)"},
    {"atomic_inc", "atomic_add(&a[i], 1)"},
};

std::string spelling_for(std::string_view error) {
    // The compiler's own guess follows a semicolon.
    error = error.substr(0, error.find(';'));
    for (const auto& [foreign, own] : spellings) {
        if (error.find(foreign) != std::string_view::npos) {
            return "That is a word of OpenCL C or CUDA. In a .cpp kernel, write " + std::string(own) + ".";
        }
    }
    return {};
}

} // namespace

std::string misuse_message(const std::string& diagnostics) {
    constexpr std::string_view marker = ": stagesim: ";
    std::string advice;
    std::string place;
    std::istringstream lines(diagnostics);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t found = line.find(marker);
        if (advice.empty() && found != std::string::npos && line.find("error: static") != std::string::npos) {
            advice = line.substr(found + marker.size());
        }
        const bool is_request = line.find("required from") != std::string::npos ||
                                line.find("requested here") != std::string::npos ||
                                line.find("in expansion of macro") != std::string::npos ||
                                found != std::string::npos;
        const bool is_library = line.find("include/stagesim/") != std::string::npos ||
                                line.find("/include/c++/") != std::string::npos;
        if (place.empty() && is_request && !is_library) {
            place = line.substr(0, line.find(": "));
        }
    }
    return advice.empty() || place.empty() ? "" : place + ": " + advice;
}

std::string remedy_for(const std::string& diagnostics) {
    constexpr std::string_view holds_no_kernel_value =
        "Each work-item has its own value, which a C++ variable cannot hold. Write auto i = ..., or Var<int> "
        "i = ... if it is to change. A helper takes a Value<int>.";
    constexpr std::string_view needs_brackets = "A call needs its brackets, as in barrier();";
    static const std::vector<Remedy> remedies{
        {{"no match for", "operator[]", "dsl::detail::Array<", " and ", "stagesim::dsl::"},
         "An index is an integer. Write a[cast<int>(x)]."},
        {{"no match for", "operator[]", " and ", "stagesim::dsl::"},
         "A kernel value cannot index a C++ array. Declare it as Private<T> t(\"t\", size), or as "
         "Constant<T> "
         "t(\"t\", {1, 2, 3}) for a table."},
        {{"no match for", "operator", "=", "operand types", " and ", "stagesim::dsl::"},
         "A C++ variable cannot hold a kernel value. Declare it as Var<T>."},
        {{"cannot convert", "stagesim::dsl::", " to "}, holds_no_kernel_value},
        {{"no viable conversion from", "Value<"}, holds_no_kernel_value},
        {{"no viable conversion from", "Ref<"}, holds_no_kernel_value},
        {{"cannot resolve address of overloaded function"}, needs_brackets},
        {{"reference to overloaded function could not be resolved"}, needs_brackets},
        {{"no matching function", "::Array(", "stagesim::dsl::V"},
         "An array's size is a C++ number. To size it at the launch, make it a Local<T> parameter."},
        {{"switch quantity not an integer"},
         "C++ cannot switch on a kernel value. Write If(x == 1) { } Else If(x == 2) { }."},
        {{"else", "without a previous"}, "Write If(c) { } Else { }, with no semicolon before Else."},
    };
    const std::size_t start = std::min(diagnostics.find("error: "), diagnostics.size());
    std::string error = diagnostics.substr(start, diagnostics.find('\n', start) - start);
    // GCC may quote the whole expression, with all its other operators, before the types.
    const std::size_t quotation = error.find(" in ");
    if (const std::size_t types = error.find(" (operand types"); quotation < types && types < error.size()) {
        error.erase(quotation, types - quotation);
    }
    const auto found = std::ranges::find_if(
        remedies, [&](const Remedy& remedy) { return has_in_order(error, remedy.parts); });
    return found == remedies.end() ? spelling_for(error) : std::string(found->advice);
}

} // namespace stagesim::tools::dsl_files
