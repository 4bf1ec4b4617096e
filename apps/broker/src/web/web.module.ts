import { Module } from '@nestjs/common';
import { Site } from './site.js';
import { WebController } from './web.controller.js';

@Module({ controllers: [WebController], providers: [Site] })
export class WebModule {}
