//! Follows the drawing of one page, to tell which of its letters show.

use hayro_interpret::font::{Glyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::kurbo::{BezPath, Point, Rect, Shape, Vec2};
use hayro_interpret::{BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask};

/// Glyphs are measured in thousandths of their size.
const EM: f64 = 1000.0;
const SMALLEST_POINTS: f64 = 3.0;
const FAINTEST: f32 = 0.08;
/// Two colours that differ by less in every channel look alike.
const LEAST_DIFFERENCE: f32 = 0.09;
const WHITE: [f32; 4] = [1.0; 4];

/// One glyph on the page.
#[derive(Clone)]
pub struct Letter {
    pub text: String,
    pub start: Point,
    pub end: Point,
    /// The way that its line runs, with a length of one.
    pub forward: Vec2,
    pub size: f64,
    pub hidden: Option<&'static str>,
    middle: Point,
    /// How many grounds were drawn before it.
    above: usize,
}

/// A filled shape or a picture.
struct Ground {
    bounds: Rect,
    /// `None` for a picture or a pattern.
    colour: Option<[f32; 4]>,
    /// Whether it fills its bounds. Otherwise what is under it may show too.
    fills: bool,
    /// Whether it is sure to fill its bounds and let nothing through.
    solid: bool,
}

pub struct Canvas {
    sheet: Rect,
    clips: Vec<Rect>,
    /// The opacity of each open group, and whether it is drawn plainly.
    groups: Vec<(f32, bool)>,
    /// Whether each has a mask.
    masks: Vec<bool>,
    grounds: Vec<Ground>,
    letters: Vec<Letter>,
}

impl Canvas {
    pub fn new(sheet: Rect) -> Self {
        Self {
            sheet,
            clips: Vec::new(),
            groups: Vec::new(),
            masks: Vec::new(),
            grounds: Vec::new(),
            letters: Vec::new(),
        }
    }

    /// The letters, once all is drawn.
    pub fn letters(mut self) -> Vec<Letter> {
        for letter in &mut self.letters {
            let covered =
                self.grounds[letter.above..].iter().any(|over| over.solid && over.bounds.contains(letter.middle));
            letter.hidden = letter.hidden.or(covered.then_some("covered"));
        }
        self.letters
    }

    fn clip(&self) -> Rect {
        self.clips.last().copied().unwrap_or(self.sheet)
    }

    fn colour(&self, paint: &Paint) -> Option<[f32; 4]> {
        let Paint::Color(colour) = paint else { return None };
        let [red, green, blue, alpha] = colour.to_rgba().components();
        Some([red, green, blue, self.groups.iter().fold(alpha, |alpha, (opacity, _)| alpha * opacity)])
    }

    fn add_ground(&mut self, bounds: Rect, colour: Option<[f32; 4]>, fills: bool, solid: bool) {
        let bounds = bounds.intersect(self.clip());
        let solid = solid && self.groups.iter().all(|(opacity, plain)| *plain && *opacity > 0.92);
        if bounds.width().min(bounds.height()) > 2.0 && colour.is_none_or(|colour| colour[3] > 0.5) {
            self.grounds.push(Ground { bounds, colour, fills, solid });
        }
    }

    fn reason(&self, middle: Point, size: f64, ink: Option<[f32; 4]>) -> Option<&'static str> {
        let mut grounds = Vec::new();
        let mut under = self.grounds.iter().rev().filter(|ground| ground.bounds.contains(middle));
        if !under.any(|ground| (grounds.push(ground.colour), ground.fills).1) {
            grounds.push(Some(WHITE));
        }
        let alike = |ground: &Option<[f32; 4]>| {
            ink.zip(*ground)
                .is_some_and(|(ink, ground)| (0..3).all(|i| (ink[i] - ground[i]).abs() * ink[3] < LEAST_DIFFERENCE))
        };
        let reasons = [
            (ink.is_some_and(|ink| ink[3] < FAINTEST), "transparent"),
            (!self.sheet.contains(middle), "offscreen"),
            (!self.clip().inflate(1.0, 1.0).contains(middle), "clipped"),
            (size < SMALLEST_POINTS, "tiny"),
            (grounds.iter().all(alike), "low_contrast"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, reason)| reason)
    }
}

impl<'a> Device<'a> for Canvas {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, mode: &DrawMode) {
        if matches!(mode, DrawMode::Fill(_) | DrawMode::FillAndStroke(..)) {
            let (path, colour) = (props.transform * path, self.colour(&props.paint));
            let plain = props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal;
            // A path of several parts may be a frame around a hole.
            let fills =
                path.elements().len() <= 10 && (path.area().abs() / path.bounding_box().area() - 1.0).abs() < 0.05;
            self.add_ground(
                path.bounding_box(),
                colour,
                fills,
                plain && fills && colour.is_some_and(|colour| colour[3] > 0.92),
            );
        }
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        let bounds =
            props.transform.transform_rect_bbox(Rect::new(0.0, 0.0, image.width().into(), image.height().into()));
        let see_through =
            |name: &[u8]| matches!(&image, Image::Raster(raster) if raster.stream().dict().contains_key(name));
        let opaque = matches!(image, Image::Raster(_)) && !see_through(b"SMask") && !see_through(b"Mask");
        self.add_ground(
            bounds,
            None,
            true,
            opaque && props.soft_mask.is_none() && props.blend_mode == BlendMode::Normal,
        );
    }

    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, 'a>, props: DrawProps<'a>, mode: &DrawMode) {
        // What a mask lets through is not worked out, so text behind one counts as unseen.
        let masked = props.soft_mask.is_some() || self.masks.contains(&true);
        let ink =
            if masked || matches!(mode, DrawMode::Invisible) { Some([0.0; 4]) } else { self.colour(&props.paint) };
        for glyph in run.glyphs() {
            let place = props.transform * glyph.transform();
            let advance = match &**glyph {
                Glyph::Outline(outline) => outline.advance_width(),
                Glyph::Type3(drawn) => drawn.advance_width(),
            };
            let advance = advance.map_or(EM / 2.0, f64::from);
            let (start, end, middle) =
                (place * Point::ZERO, place * Point::new(advance, 0.0), place * Point::new(advance / 2.0, EM / 3.0));
            let (along, up) = (place * Point::new(EM, 0.0) - start, place * Point::new(0.0, EM) - start);
            let text = match glyph.as_unicode() {
                Some(BfString::Char(c)) => c.into(),
                Some(BfString::String(text)) => text,
                None => char::REPLACEMENT_CHARACTER.into(),
            };
            let (size, hidden) = (up.hypot(), self.reason(middle, up.hypot().min(3.0 * along.hypot()), ink));
            // An outline or a false bold draws a letter twice.
            let repeats =
                |old: &Letter| old.text == text && old.hidden.is_none() && old.start.distance(start) < size / 12.0;
            if !self.letters.iter().rev().take(100).any(repeats) {
                let above = self.grounds.len();
                self.letters.push(Letter { text, start, end, forward: along.normalize(), size, hidden, middle, above });
            }
        }
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(self.clip().intersect(clip.path.bounding_box()));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn push_transparency_group(&mut self, opacity: f32, mask: Option<SoftMask<'a>>, blend: BlendMode) {
        self.masks.push(mask.is_some());
        self.groups.push((opacity, mask.is_none() && blend == BlendMode::Normal));
    }

    fn pop_transparency_group(&mut self) {
        self.groups.pop();
        self.masks.pop();
    }
}
