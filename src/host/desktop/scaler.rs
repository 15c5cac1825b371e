//! The render pass for pixels. Its own loses a column in a window of odd width; this one draws exactly in a
//! [`Viewport`], as softbuffer does and as the mouse expects.

use pixels::{Pixels, wgpu};

use crate::host::viewport::Viewport;
use crate::limits::{SCREEN_HEIGHT, SCREEN_WIDTH};

pub struct Scaler {
    pipeline: wgpu::RenderPipeline,
    screen: wgpu::BindGroup,
}

impl Scaler {
    pub fn new(pixels: &Pixels) -> Scaler {
        let device = pixels.device();
        let module = &device.create_shader_module(wgpu::include_wgsl!("scaler.wgsl"));
        let targets = &[Some(pixels.render_texture_format().into())];
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview: None,
            cache: None,
        });
        let view = pixels.texture().create_view(&Default::default());
        let screen = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }],
        });
        Scaler { pipeline, screen }
    }

    pub fn render(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView, viewport: Viewport) {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
        let window = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(window)],
            ..Default::default()
        });
        let Viewport { scale, left, top } = viewport;
        let [left, top, width, height] = [left, top, SCREEN_WIDTH * scale, SCREEN_HEIGHT * scale].map(|n| n as f32);
        pass.set_viewport(left, top, width, height, 0.0, 1.0);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.screen, &[]);
        pass.draw(0..3, 0..1);
    }
}
