#pragma once

#include "tools/runtime/opencl/calls/answer.hpp"
#include "tools/runtime/opencl/calls/handles.hpp"

#include <algorithm>

// Makes the API's entry points out of plain functions that throw a Failure. The function's type tells which
// of the API's conventions it follows.
namespace stagesim::tools::icd {

/// The first and the last three arguments of a clEnqueue function.
struct Submission {
    cl_command_queue queue = nullptr;
    cl_uint wait_count = 0;
    const cl_event* wait_list = nullptr;
    cl_event* event = nullptr;
};

template <std::size_t Size>
struct FunctionName {
    constexpr FunctionName(const char (&literal)[Size]) { std::copy_n(literal, Size, text); }

    char text[Size]{};
};

template <FunctionName Name, auto Function, bool IsProbe, class Type = decltype(Function)>
struct EntryPoint;

/// Returns a status.
template <FunctionName Name, auto Function, bool IsProbe, class... Arguments>
struct EntryPoint<Name, Function, IsProbe, void (*)(Arguments...)> {
    static cl_int call(Arguments... arguments) {
        return Call::run(Name.text, {.is_probe = IsProbe}, [&] { Function(arguments...); });
    }
};

/// Returns a handle or a pointer, and the status through a further parameter.
template <FunctionName Name, auto Function, bool IsProbe, class Result, class... Arguments>
struct EntryPoint<Name, Function, IsProbe, Result* (*)(Arguments...)> {
    static Result* call(Arguments... arguments, cl_int* status) {
        Result* result = nullptr;
        Call::run(Name.text, {IsProbe, &kind_of<Result*>, status}, [&] { result = Function(arguments...); });
        return result;
    }
};

/// Answers a query.
template <FunctionName Name, auto Function, bool IsProbe, class... Arguments>
struct EntryPoint<Name, Function, IsProbe, Answer (*)(Arguments...)> {
    static cl_int call(Arguments... arguments, std::size_t room, void* value, std::size_t* size) {
        return Call::run(Name.text, {.is_probe = IsProbe},
                         [&] { deliver(Function(arguments...), room, value, size); });
    }
};

/// Enqueues a command.
template <FunctionName Name, auto Function, bool IsProbe, class... Arguments>
struct EntryPoint<Name, Function, IsProbe, void (*)(const Submission&, Arguments...)> {
    static cl_int call(cl_command_queue queue, Arguments... arguments, cl_uint wait_count,
                       const cl_event* wait_list, cl_event* event) {
        return Call::run(Name.text, {.is_probe = IsProbe},
                         [&] { Function({queue, wait_count, wait_list, event}, arguments...); });
    }
};

/// Enqueues a command that maps memory.
template <FunctionName Name, auto Function, bool IsProbe, class... Arguments>
struct EntryPoint<Name, Function, IsProbe, void* (*)(const Submission&, Arguments...)> {
    static void* call(cl_command_queue queue, Arguments... arguments, cl_uint wait_count,
                      const cl_event* wait_list, cl_event* event, cl_int* status) {
        void* result = nullptr;
        Call::run(Name.text, {IsProbe, &kind_of<void*>, status},
                  [&] { result = Function({queue, wait_count, wait_list, event}, arguments...); });
        return result;
    }
};

/// A function whose failure a program must not ignore.
template <FunctionName Name, auto Function>
inline constexpr auto entry = &EntryPoint<Name, Function, false>::call;

/// A function that programs call to see what works.
template <FunctionName Name, auto Function>
inline constexpr auto probe = &EntryPoint<Name, Function, true>::call;

// Each of these fills in one file's part of the dispatch table.
void add_platform_functions(cl_icd_dispatch& table);
void add_device_functions(cl_icd_dispatch& table);
void add_context_functions(cl_icd_dispatch& table);
void add_queue_functions(cl_icd_dispatch& table);
void add_event_functions(cl_icd_dispatch& table);
void add_memory_functions(cl_icd_dispatch& table);
void add_image_functions(cl_icd_dispatch& table);
void add_sampler_functions(cl_icd_dispatch& table);
void add_program_functions(cl_icd_dispatch& table);
void add_build_functions(cl_icd_dispatch& table);
void add_kernel_functions(cl_icd_dispatch& table);
void add_kernel_queries(cl_icd_dispatch& table);
void add_synchronization_commands(cl_icd_dispatch& table);
void add_buffer_commands(cl_icd_dispatch& table);
void add_image_commands(cl_icd_dispatch& table);
void add_mapping_commands(cl_icd_dispatch& table);
void add_launch_commands(cl_icd_dispatch& table);
void add_absent_features(cl_icd_dispatch& table);

} // namespace stagesim::tools::icd
