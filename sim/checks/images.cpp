#include "sim/checks/images.hpp"

#include "isa/program/image_text.hpp"

#include <fmt/format.h>

namespace stagesim::sim::checks {

void ImageChecker::report_outside(const ImageFault& event, const Site& site) {
    log_.add(Kind::out_of_bounds, site, [&] {
        const isa::Parameter& image = launch_.program.parameters[event.parameter];
        const isa::ImageLayout& layout = launch_.invocation.arguments[event.parameter].image;
        const bool writes = event.problem == isa::ImageProblem::write_outside;
        return Description{
            .parties = {acting(site, event.item)},
            .message = fmt::format("{} {}s {} at {}, but its size is {}", name_of(event.item), site.role,
                                   image.name, isa::texel_text(image.image->shape, event.numbers),
                                   isa::size_text(image.image->shape, layout)),
            .explanation =
                writes ? "A write outside an image is undefined, although many cards ignore it. Guard the "
                         "coordinates. Here the write is dropped."
                       : "Without an addressing mode, a read outside an image is undefined. Guard the "
                         "coordinates, or use a sampler that clamps them. Here it gives the nearest texel."};
    });
}

void ImageChecker::report_format(const ImageFault& event, const Site& site) {
    log_.add(Kind::image_format, site, [&] {
        const isa::ChannelTypeInfo& type =
            info(launch_.invocation.arguments[event.parameter].image.format.type);
        return Description{
            .parties = {acting(site, event.item)},
            .message = fmt::format("{} calls {}_image{} on {}, whose channels are {}", name_of(event.item),
                                   site.role, isa::suffix_of(static_cast<isa::ColorType>(event.numbers[0])),
                                   launch_.program.parameters[event.parameter].name, type.name),
            .explanation =
                fmt::format("The result is undefined. Call {}_image{}, or give the image another format.",
                            site.role, isa::suffix_of(type.color))};
    });
}

void ImageChecker::report_sampler(const ImageFault& event, const Site& site) {
    log_.add(Kind::undefined_sampling, site, [&] {
        return Description{
            .parties = {acting(site, event.item)},
            .message = fmt::format("{} reads {} with the sampler {}, which does not suit this call",
                                   name_of(event.item), launch_.program.parameters[event.parameter].name,
                                   isa::sampler_text(event.numbers[0])),
            .explanation =
                "Repeating needs normalised coordinates. Those and the linear filter need coordinates that "
                "are floats, and the filter also needs read_imagef. Cards may differ on any other use. "
                "Here the setting that does not fit is ignored."};
    });
}

void ImageChecker::on(const ImageFault& event) {
    const bool is_made_up = launch_.invocation.arguments.at(event.parameter).is_made_up_image;
    const bool writes = event.problem == isa::ImageProblem::write_outside ||
                        event.problem == isa::ImageProblem::write_of_other_type;
    const Site site{event.instruction, writes ? "write" : "read"};
    if (event.problem == isa::ImageProblem::unsuited_sampler) {
        report_sampler(event, site);
    } else if (is_made_up || !launch_.program.parameters[event.parameter].image) {
        return;
    } else if (event.problem == isa::ImageProblem::read_outside ||
               event.problem == isa::ImageProblem::write_outside) {
        report_outside(event, site);
    } else {
        report_format(event, site);
    }
}

} // namespace stagesim::sim::checks
