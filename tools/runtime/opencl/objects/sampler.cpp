#include "tools/runtime/opencl/objects/sampler.hpp"

#include "isa/program/image.hpp"
#include "tools/runtime/opencl/calls/entry.hpp"

namespace stagesim::tools::icd {
namespace {

isa::AddressMode address_mode(cl_addressing_mode addressing) {
    switch (addressing) {
    case CL_ADDRESS_NONE:
        return isa::AddressMode::none;
    case CL_ADDRESS_CLAMP_TO_EDGE:
        return isa::AddressMode::clamp_to_edge;
    case CL_ADDRESS_CLAMP:
        return isa::AddressMode::border;
    case CL_ADDRESS_REPEAT:
        return isa::AddressMode::repeat;
    case CL_ADDRESS_MIRRORED_REPEAT:
        return isa::AddressMode::mirrored_repeat;
    default:
        fail(CL_INVALID_VALUE, "{:#x} is no addressing mode", addressing);
    }
}

cl_sampler create_sampler(cl_context context, cl_bool is_normalized, cl_addressing_mode addressing,
                          cl_filter_mode filter) {
    const auto sampler = std::make_shared<Sampler>();
    sampler->context = find<Context>(context);
    require(is_normalized <= CL_TRUE, CL_INVALID_VALUE, "{} is neither CL_TRUE nor CL_FALSE", is_normalized);
    require(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE,
            "{:#x} is no filter mode", filter);
    sampler->is_normalized = is_normalized;
    sampler->addressing = addressing;
    sampler->filter = filter;
    sampler->bits =
        isa::make_sampler(is_normalized == CL_TRUE, address_mode(addressing), filter == CL_FILTER_LINEAR);
    return hand_over(sampler);
}

cl_sampler create_sampler_with_properties(cl_context context, const cl_sampler_properties* list) {
    const Properties<cl_sampler_properties> properties(
        list, {CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE},
        CL_INVALID_VALUE);
    cl_sampler sampler = create_sampler(context, properties.value_or(CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE),
                                        properties.value_or(CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP),
                                        properties.value_or(CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST));
    find<Sampler>(sampler)->properties = properties;
    return sampler;
}

Answer sampler_info(cl_sampler handle, cl_sampler_info query) {
    const std::shared_ptr sampler = find<Sampler>(handle);
    switch (query) {
    case CL_SAMPLER_REFERENCE_COUNT:
        return answer<cl_uint>(sampler->references());
    case CL_SAMPLER_CONTEXT:
        return answer<cl_context>(sampler->context->handle());
    case CL_SAMPLER_NORMALIZED_COORDS:
        return answer<cl_bool>(sampler->is_normalized);
    case CL_SAMPLER_ADDRESSING_MODE:
        return answer<cl_addressing_mode>(sampler->addressing);
    case CL_SAMPLER_FILTER_MODE:
        return answer<cl_filter_mode>(sampler->filter);
    case CL_SAMPLER_PROPERTIES:
        return answer_list(sampler->properties.as_given());
    default:
        fail_unknown_query(query);
    }
}

} // namespace

void add_sampler_functions(cl_icd_dispatch& table) {
    table.clCreateSampler = entry<"clCreateSampler", create_sampler>;
    table.clCreateSamplerWithProperties =
        entry<"clCreateSamplerWithProperties", create_sampler_with_properties>;
    table.clRetainSampler = entry<"clRetainSampler", retain<Sampler>>;
    table.clReleaseSampler = entry<"clReleaseSampler", release<Sampler>>;
    table.clGetSamplerInfo = probe<"clGetSamplerInfo", sampler_info>;
}

} // namespace stagesim::tools::icd
