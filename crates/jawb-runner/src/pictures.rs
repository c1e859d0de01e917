//! The step `expect_screenshot`, which compares the page with a stored picture.

use std::io::Cursor;
use std::time::{Duration, Instant};

use image::{ImageFormat, Rgb, RgbImage};
use image_compare::Algorithm;
use jawb_extensions::step::StoredPicture;
use jawb_sdk::protocol::text::{excerpt, line};
use jawb_sdk::protocol::{Code, Error, Result, limit};

use crate::perform::{Album, unmet};
use crate::session::Session;

/// Two pixels differ if, in any colour, they are less alike than this. That lets the smoothing of edges vary a little.
const ALIKE: f32 = 0.92;
const MARK: Rgb<u8> = Rgb([255, 0, 0]);
/// A page that is still changing gets this many looks.
const MOST_LOOKS: usize = 4;
const BETWEEN_LOOKS: Duration = Duration::from_millis(300);

fn cannot_compare(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Usage, line(&cause.to_string()), "Store a PNG of how the page should look.")
}

fn decode(png: &[u8]) -> image::ImageResult<RgbImage> {
    Ok(image::load_from_memory_with_format(png, ImageFormat::Png)?.into_rgb8())
}

/// How many pixels differ, and `actual` in pale with those in red. Where only one picture has a pixel, that differs.
fn difference(expected: &RgbImage, actual: &RgbImage) -> Result<(u64, RgbImage)> {
    let (width, height) = (expected.width().min(actual.width()), expected.height().min(actual.height()));
    let common = |picture: &RgbImage| image::imageops::crop_imm(picture, 0, 0, width, height).to_image();
    let compared =
        image_compare::rgb_similarity_structure(&Algorithm::RootMeanSquared, &common(expected), &common(actual));
    let likeness = compared.map_err(cannot_compare)?.image.to_color_map().into_rgb8();
    let mut count = 0;
    let marked =
        RgbImage::from_fn(expected.width().max(actual.width()), expected.height().max(actual.height()), |x, y| {
            if likeness
                .get_pixel_checked(x, y)
                .is_some_and(|pixel| pixel.0.iter().all(|colour| f32::from(*colour) >= ALIKE * 255.0))
            {
                return Rgb(actual.get_pixel(x, y).0.map(|colour| 191 + colour / 4));
            }
            count += 1;
            MARK
        });
    Ok((count, marked))
}

impl Session<'_> {
    /// Takes step `n`.
    pub fn expect_picture(
        &mut self,
        stored: &StoredPicture,
        n: usize,
        timeout_ms: u64,
        album: &mut Album,
    ) -> Result<()> {
        let deadline = Instant::now() + Duration::from_millis(timeout_ms);
        let place = self
            .place_beside_scenario(&stored.file)
            .map_err(|why| cannot_compare(format!("cannot use {}: {why}", excerpt(&stored.file))))?;
        let mut png = album.picture(self, stored.target.clone(), stored.full)?;
        if !place.exists() {
            let taken = album.keep(&format!("step{n}-actual"), &png)?;
            return Err(cannot_compare(format!("there is no {} yet; if {taken} is right, copy it there", stored.file)));
        }
        let is_small = place.metadata().is_ok_and(|file| file.len() <= limit::FILE_BYTES as u64);
        let stored_png = std::fs::read(&place).ok().filter(|_| is_small).unwrap_or_default();
        let expected =
            decode(&stored_png).map_err(|error| cannot_compare(format!("{} is no PNG: {error}", stored.file)))?;
        let mut looks = 1;
        loop {
            let actual = decode(&png).map_err(cannot_compare)?;
            let (count, marked) = difference(&expected, &actual)?;
            if count <= stored.tolerance {
                return Ok(());
            }
            if looks < MOST_LOOKS && Instant::now() < deadline {
                std::thread::sleep(BETWEEN_LOOKS);
                looks += 1;
                let earlier = std::mem::replace(&mut png, album.picture(self, stored.target.clone(), stored.full)?);
                if earlier != png {
                    continue;
                }
            }
            let mut marked_png = Cursor::new(Vec::new());
            marked.write_to(&mut marked_png, ImageFormat::Png).map_err(cannot_compare)?;
            album.keep(&format!("step{n}-expected"), &stored_png)?;
            album.keep(&format!("step{n}-actual"), &png)?;
            album.keep(&format!("step{n}-difference"), marked_png.get_ref())?;
            let sizes = if expected.dimensions() == actual.dimensions() {
                String::new()
            } else {
                format!(
                    "; it is {}x{}, and the page {}x{}",
                    expected.width(),
                    expected.height(),
                    actual.width(),
                    actual.height()
                )
            };
            return Err(unmet(format!("{count} pixels differ from {}{sizes}", stored.file)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_pixel_and_a_missing_one_differ_and_a_faint_change_does_not() {
        let expected = RgbImage::from_pixel(3, 2, Rgb([200, 200, 200]));
        let mut actual = RgbImage::from_pixel(3, 3, Rgb([205, 195, 200]));
        actual.put_pixel(1, 0, Rgb([200, 200, 120]));
        let (count, marked) = difference(&expected, &actual).unwrap();
        assert_eq!(count, 4);
        assert!(*marked.get_pixel(1, 0) == MARK && *marked.get_pixel(0, 2) == MARK && *marked.get_pixel(0, 0) != MARK);
    }
}
