//! Screenshots, as pixels.

use super::Jawb;

pub struct Picture {
    pub size: (u32, u32),
    pub pixels: Vec<[u8; 3]>,
}

impl Picture {
    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        self.pixels[(y * self.size.0 + x) as usize]
    }

    pub fn decode(png: Vec<u8>) -> Self {
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes.chunks(info.color_type.samples()).map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        Self { size: (info.width, info.height), pixels }
    }
}

impl Jawb {
    #[track_caller]
    pub fn picture(&self, flags: &str) -> Picture {
        let file = tempfile::NamedTempFile::new().unwrap();
        self.ok(&format!("screenshot {flags} --out {}", file.path().display()));
        Picture::decode(std::fs::read(file).unwrap())
    }
}
